import pytest

from icssim.measurements.profile_plots import plot_profile


def test_the_panels_show_the_samples(imported):
    device = imported(
        "state,algorithm,sign_ms\n" + "".join(f"$x_$,P-256,{ms}\n" for ms in (30, 10, 20, 20))
    ).profile
    histogram, cumulative, series, bars = plot_profile(device).axes
    assert sorted(filter(None, histogram.patches[0].get_data().values)) == [25, 25, 50]
    assert cumulative.lines[0].get_xydata().tolist() == [[10, 0], [10, 25], [20, 50], [20, 75], [30, 100]]
    assert series.lines[0].get_xydata().tolist() == [[1, 30], [2, 10], [3, 20], [4, 20]]
    spans = [lines.get_segments()[0][:, 0].tolist() for lines in bars.collections]
    sd = (200 / 3) ** 0.5
    assert spans == [[10, 30], pytest.approx([20 - sd, 20 + sd])]
    assert histogram.get_xlabel() == series.get_ylabel() == "time (ms)"


def test_error_bars_compare_states_and_devices():
    figure = plot_profile(["nokia-e50", "raspberry-pi-b"], algorithm="RSA512", operation="sign")
    [axes] = figure.axes
    assert [label.get_text() for label in axes.get_yticklabels()] == [
        "rsa-512, nokia-e50, online-powered",
        "rsa-512, nokia-e50, fullload-unpowered",
        "rsa-512, raspberry-pi-b",
    ]
    means = [line.get_xdata()[0] for line in axes.lines if line.get_marker() == "o"]
    assert means == pytest.approx([45.3, 78.5, 2.214], rel=1e-3)


def test_a_name_is_not_read_as_a_formula(cli, tmp_path):
    (tmp_path / "link.yaml").write_text("name: $x_$\nrtt: {samples: [5, 5]}\n")
    assert cli("profile", "plot", "link.yaml", "--kind", "histogram,cdf", "-o", "link.png").code == 0
    assert (tmp_path / "link.png").read_bytes().startswith(b"\x89PNG")


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        ("nokia-e50 --kind histogram", "needs raw samples"),
        ("nokia-e50 --kind pie", "Choose from: histogram"),
        ("nokia-e50 --algorithm ed25519", "not in these profiles"),
        ("lora-sf7", "link model"),
        ("bluetooth-2009 --state idle", "a channel has none"),
    ],
)
def test_what_cannot_be_drawn_is_refused(cli, arguments, cause):
    done = cli("profile", "plot", *arguments.split(), "-o", "times.png")
    assert done.code == 2
    assert cause in done.err
