import re
from functools import partial
from xml.etree import ElementTree

import pytest
import resvg_py

from silab.display import charts
from silab.display.charts import Entry, Mark, Series
from silab.display.drawing import CHANCE, PEOPLE, SIMULATED, without_a_font

AWKWARD = "$5^$ <b>&\n信頼 ثقة\x1b"
THEIRS = Series("people", PEOPLE, "D")


def each_chart(text):
    heading, marks = (text, text), [Mark(1, (0, 2), Series(text)), Mark(3, (2, 4), THEIRS)]
    return [
        charts.forest("card", heading, [Entry(text, "1", marks)], zero=True),
        charts.forest("wide", heading, [Entry(text, "1", marks, [0.2, None])], columns=["a", "b", "c"]),
        charts.bars("bars", heading, [(text, 0.2, 0.4), ("none", 0, None)]),
        charts.stacks("stacks", heading, [(text, {text: 0.3, "No": 0.7})]),
        charts.histograms("histograms", heading, (0, 5), [(text, {1: 1}, {2: 0.5, 9: 0.5}), ("none", {1: 1}, {})]),
        charts.scatter("scatter", heading, [(0, 1), (-1, 2)], 0.5, (text, text)),
    ]


def texts(figure):
    return {one.text: one for one in ElementTree.fromstring(figure.svg).findall("{*}text")}


def drawn(figure, style):
    """The xs and the ys of each path that has this style, such as "fill: none". A mark has only its centre."""
    attribute, _, colour = style.partition(": ")
    every = ElementTree.fromstring(figure.svg).findall("{*}path")
    paths = [path.get("d") for path in every if not style or path.get(attribute) == colour]
    numbers = [[float(number) for number in re.findall(r"-?[\d.]+", re.split(" [mv] ", path)[0])] for path in paths]
    return [(one[::2], one[1::2]) for one in numbers]


def test_text_stays_text_in_any_script_and_titles_the_chart():
    for figure in each_chart(AWKWARD):
        root = ElementTree.fromstring(figure.svg)

        assert (root.get("role"), root[0].text) == ("img", AWKWARD[:-1])
        assert "$5^$ <b>& 信頼 ثقة" in texts(figure)
        assert {one.tag.partition("}")[2] for one in root.iter()} == {"svg", "title", "rect", "text", "path"}
        assert " id=" not in figure.svg
    assert figure.png().startswith(b"\x89PNG")


def test_long_text_is_wrapped_or_clipped():
    for figure in each_chart("word " * 500):
        assert max(map(len, texts(figure))) < int(ElementTree.fromstring(figure.svg).get("width")) / 6


def test_everything_is_drawn_inside_the_picture():
    for figure in each_chart("Trust"):
        root = ElementTree.fromstring(figure.svg)
        anchors = [([float(one.get("x"))], [float(one.get("y"))]) for one in root.findall("{*}text")]

        for xs, ys in anchors + drawn(figure, ""):
            assert 0 < min(xs) <= max(xs) < int(root.get("width"))
            assert 0 < min(ys) <= max(ys) < int(root.get("height"))


def test_a_png_shows_the_text():
    one, other = (charts.bars("", (title, ""), []).png() for title in ("One", "Other"))

    assert one != other


def test_without_the_systems_fonts_a_png_keeps_its_text_and_lacking_letters_are_named(monkeypatch):
    monkeypatch.setattr(resvg_py, "svg_to_bytes", partial(resvg_py.svg_to_bytes, skip_system_fonts=True))

    assert charts.bars("", ("Да", ""), []).png() != charts.bars("", ("Не", ""), []).png()
    assert without_a_font("Größe Да مسافر מסכים 态度") == "度态"


@pytest.mark.parametrize(
    ("values", "ticks"),
    [([0, 100], "0 25 50 75 100"), ([-0.31, 0.12], "-0.4 -0.2 0 0.2"), ([0.1, 0.3], "0.1 0.15 0.2 0.25 0.3")],
)
def test_an_axis_has_round_ticks_that_cover_its_values(values, ticks):
    figure = charts.forest("", ("", ""), [Entry("a", "", [Mark(value)]) for value in values])

    assert [text for text in texts(figure) if text not in (None, "a")] == ticks.split()


def test_a_forest_puts_marks_at_their_ticks():
    figure = charts.forest("", ("", ""), [Entry("a", "", [Mark(2, (1, 3)), Mark(3, (2, 4), THEIRS)])], zero=True)
    x = {tick: float(texts(figure)[str(tick)].get("x")) for tick in range(5)}
    ((ours, our_ys),), ((theirs, their_ys),) = drawn(figure, f"stroke: {SIMULATED}"), drawn(figure, f"stroke: {PEOPLE}")

    assert (ours, theirs) == ([x[1], x[3]], [x[2], x[4]])
    assert our_ys != their_ys
    assert drawn(figure, f"fill: {SIMULATED}")[0][0] == [x[2]]
    assert drawn(figure, f"stroke: {CHANCE}")[0][0] == [x[0]] * 2


def test_a_stack_gives_each_option_its_share_and_one_colour():
    rows = [("a", {"Unsure": 0.25, "Yes": 0.5, "No": 0.25}), ("b", {"No": 1})]
    figure = charts.stacks("", ("", ""), rows, off_scale=["Unsure"])
    bars = ElementTree.fromstring(figure.svg).findall("{*}path[@stroke-width='15']")
    yes, no, unsure, other_no = (bar.get("stroke") for bar in bars)

    assert len({yes, no, unsure}) == 3
    assert [xs for xs, _ in drawn(figure, f"stroke: {yes}")] == [[8, 165]]
    assert [xs for xs, _ in drawn(figure, f"stroke: {other_no}")] == [[165, 243.5], [8, 322]]


def test_a_wide_forest_has_a_narrow_twin_with_whole_labels():
    label = "whether a delay for lack of drivers and a voucher of ten dollars interact"
    figure = charts.forest("", ("", ""), [Entry(label, "+0.31", [Mark(0.31, (0.1, 0.5))])], columns=["effect"])
    narrow = ElementTree.fromstring(figure.narrow)

    assert narrow.get("width") == str(charts.CARD)
    assert label in " ".join(text.text for text in narrow.findall("{*}text"))


def test_a_scatter_has_forecasts_across_and_a_band_of_its_width():
    figure = charts.scatter("", ("", ""), [(0, 4), (3, 1)], band=1)
    ((across, up),) = drawn(figure, f"stroke: {PEOPLE}")
    unit = (across[1] - across[0]) / 4
    xs, ys = drawn(figure, f"fill: {SIMULATED}")[1]

    assert (*xs, *ys) == pytest.approx((across[0] + 3 * unit, up[0] - unit))
    assert drawn(figure, "fill: #faecd0")[0][1][:2] == [up[0], up[0] - unit]


@pytest.mark.parametrize("values", [[], [None], [0], [7, 7], [0.3, 0.1 + 0.2], [1e-9, 3e-9], [-4e12, 1]])
def test_any_spread_of_values_can_be_drawn(values):
    forest = charts.forest("", ("", ""), [Entry("a", "", [Mark(value)]) for value in values])
    points = [(value, value) for value in values if value is not None]

    for figure in (forest, charts.scatter("", ("", ""), points, band=1)):
        assert len(drawn(figure, f"fill: {SIMULATED}")) == len(points)
