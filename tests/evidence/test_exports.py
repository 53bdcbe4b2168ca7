import pytest

from silab.designs.compiling import design_of
from silab.evidence.observations import factors_of
from silab.evidence.people.exports import Export
from silab.evidence.people.file import PeopleFile
from tests.qsf import branch, field_is, flow_of, group, question, randomizer, setting

DRAW = randomizer(setting(frame="gain"), setting(frame="loss"))
SWAP = branch(field_is("frame", "gain"), setting(frame="loss"))


def levels_read(path, steps, **cells):
    """Of one person in Qualtrics's export."""
    cells = {"a": "Yes", **cells}
    ids = [f'"{{""ImportId"":""{"QIDa" if name == "a" else name}""}}"' for name in cells]
    path.write_text("\n".join(map(",".join, (cells, cells, ids, cells.values()))))
    design = design_of(flow_of(*steps))
    codes = Export(PeopleFile(path, design), design).levels()
    return {name: levels[codes[name][0]] for name, levels in factors_of(design).items() if codes[name][0] >= 0}


@pytest.mark.parametrize(
    ("steps", "levels"),
    [
        ([DRAW, question("a")], {"frame": "loss"}),
        ([setting(frame="loss"), DRAW, question("a")], {"frame": "loss"}),
        ([DRAW, question("a"), branch(field_is("late", "1"), setting(frame="dropped"))], {"frame": "loss"}),
        ([DRAW, question("a"), SWAP], {}),
        ([DRAW, question("a"), setting(frame="${e://Field/next}")], {}),
        ([DRAW, question("a"), DRAW, question("b")], {"frame_2": "loss"}),
        ([randomizer(SWAP, group(DRAW, question("a")), pick=2)], {}),
    ],
)
def test_a_field_shows_a_condition_only_if_nothing_overwrites_it(tmp_path, steps, levels):
    assert levels_read(tmp_path / "people.csv", steps, frame="loss") == levels


def test_the_display_order_shows_a_condition_whose_field_was_overwritten(tmp_path):
    steps = [DRAW, question("a"), SWAP]
    step = flow_of(*steps).shuffles[0]
    order = {f"{step.id}_DO": step.arms[0].export_name}
    assert levels_read(tmp_path / "people.csv", steps, frame="loss", **order) == {"frame": "gain"}
