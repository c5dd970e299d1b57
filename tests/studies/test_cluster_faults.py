"""A sweep on a broken Dask cluster ends with a message, and keeps its finished points."""

import sys

import dask
import pytest
from distributed import Client, LocalCluster

import icssim
from icssim.studies.sweep import workers

LOCAL = {
    "host": "127.0.0.1",
    "dashboard_address": None,
    "scheduler_kwargs": {"dashboard_address": "127.0.0.1:0"},
}


@pytest.fixture
def cluster(monkeypatch):
    monkeypatch.setattr(workers, "_WORKER_SECONDS", 1)
    soon = dask.config.set({"distributed.comm.timeouts.connect": "5s"})  # an orphaned worker waits that long
    with soon, LocalCluster(n_workers=1, threads_per_worker=1, **LOCAL) as started:
        yield started


def test_a_worker_without_icssim_is_named(cluster):
    with Client(cluster, set_as_default=False) as client:
        client.run(exec, "import sys; sys.modules['icssim'] = None", {})
    with pytest.raises(icssim.InputError, match=r"the worker at tcp://127\.0\.0\.1:\d+ lacks icssim"):
        icssim.sweep(users="2..3", scheduler=cluster.scheduler_address)


def test_a_scheduler_without_icssim_is_named(cluster, monkeypatch):
    with Client(cluster, set_as_default=False) as client:
        monkeypatch.setitem(sys.modules, "icssim.base.version", None)  # the scheduler runs in this process
        with pytest.raises(icssim.InputError, match="the scheduler lacks icssim"):
            workers._check_cluster(client, cluster.scheduler_address)


@pytest.mark.parametrize(
    ("fault", "message"),
    [
        (lambda cluster: cluster.scale(0), "has no worker"),
        (lambda cluster: cluster.sync(cluster.scheduler.close), "the cluster at .* failed"),
    ],
    ids=["last worker", "scheduler"],
)
def test_a_loss_midway_keeps_the_finished_points(cluster, tmp_path, fault, message):
    keys = {"seed": "1..30", "users": 6, "replications": 20_000, "output": tmp_path / "s.csv"}
    with pytest.raises(icssim.InputError, match=message):
        icssim.sweep(
            **keys, scheduler=cluster.scheduler_address, progress=lambda done, _: done == 2 and fault(cluster)
        )

    def stop(done, _):
        raise KeyboardInterrupt(done)

    with pytest.raises(KeyboardInterrupt) as resumed:
        icssim.sweep(**keys, progress=stop)
    assert 2 <= resumed.value.args[0] < 30
