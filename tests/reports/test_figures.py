"""Figures that are fit for a paper."""

import itertools
import re

import pytest
from matplotlib.text import Text

import icssim
from icssim.reports.plots.style import new_figure

QUICK = {"schedule": "all", "replications": 5}
FIGURES = {
    "curves": lambda: icssim.plot_sweep(
        icssim.sweep(**QUICK, users="2..4", algorithm="rsa-512,rsa-1024"), "curves"
    ),
    "map": lambda: icssim.plot_sweep(icssim.sweep(**QUICK, users="2..3", rtt=[0, 5000])),
    "timelines": lambda: icssim.compare(prolongations=1, replications=5).plot(),
    "trade-off": lambda: icssim.plan(deadline="9 s", prolongations="1..3", order="round-robin").plot(),
    "profile": lambda: icssim.plot_profile("nokia-6300"),
}


@pytest.mark.parametrize("name", FIGURES)
def test_a_column_wide_figure_holds_all_its_text_legibly(name):
    figure = FIGURES[name]().fit_width("8.5 cm")
    figure.canvas.draw()
    assert figure.get_figwidth() == pytest.approx(8.5 / 2.54)
    assert min(text.get_fontsize() for text in figure.findobj(Text) if text.get_text()) >= 7
    boxes = [part.get_tightbbox() for part in (*figure.axes, *figure.legends, *figure.texts)]
    page = figure.bbox.padded(1)
    assert all(page.contains(*box.p0) and page.contains(*box.p1) for box in boxes)
    assert not any(one.overlaps(other) for one, other in itertools.combinations(boxes, 2))
    assert min(axes.bbox.width for axes in figure.axes) > 0.45 * page.width


def test_a_bar_is_labelled_only_where_the_label_fits(tmp_path):
    for width, shown in (("30 cm", True), ("6 cm", False)):
        figure = icssim.run(prolongations=3, replications=1).plot().fit_width(width)
        figure.savefig(tmp_path / "t.svg")
        assert ("<!-- 2:3 -->" in (tmp_path / "t.svg").read_text()) == shown


def test_stacked_panels_that_share_a_scale_stay_together():
    figure = new_figure(11, 6)
    (first, second), (under_first, under_second) = figure.subplots(2, 2, sharex="col")
    figure.fit_width("8.5 cm")
    rows = [axes.get_subplotspec().rowspan.start for axes in (first, under_first, second, under_second)]
    assert rows == [0, 1, 2, 3]


def test_a_pdf_has_the_width_and_truetype_fonts(tmp_path):
    FIGURES["map"]().fit_width("85mm").savefig(tmp_path / "map.pdf")
    pdf = (tmp_path / "map.pdf").read_bytes()
    assert (b"/FontFile2" in pdf, b"/Type3" in pdf) == (True, False)
    assert float(re.search(rb"/MediaBox \[ 0 0 ([\d.]+)", pdf)[1]) == pytest.approx(85 / 25.4 * 72)


def test_curves_and_tiles_differ_in_more_than_colour():
    lines = FIGURES["curves"]().axes[0].lines
    for look in ("linestyle", "marker", "markersize"):
        assert len({getattr(line, f"get_{look}")() for line in lines[:4]}) == 4
    assert len({line.get_marker() for line in lines}) == len(lines) > 4
    assert {line.get_markerfacecolor() for line in lines} == {"none"}
    assert len({patch.get_hatch() for patch in FIGURES["map"]().legends[0].get_patches()}) == len(lines)


@pytest.mark.parametrize(("width", "message"), [("8.5", "unit is missing"), ("8.5mm", "from 6 to 100 cm")])
def test_a_bad_width_is_refused(width, message):
    with pytest.raises(icssim.InputError, match=message):
        FIGURES["profile"]().fit_width(width)
