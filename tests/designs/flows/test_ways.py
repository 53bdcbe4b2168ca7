import pytest

from silab.designs.flows.rehearsing.stand_in import rehearsed
from silab.designs.flows.walker import Subject, Walker
from silab.designs.questionnaires import read_design
from tests.qsf import block, branch, chose, field_is, question, setting, survey

JOBS = {"Choices": {str(key): {"Display": f"job {key}"} for key in range(1, 201)}, "ChoiceOrder": list(range(1, 201))}
SKIP = [{"Locator": "q://QIDa/SelectableChoice/7", "Condition": "NotSelected", "SkipToDestination": "ENDOFBLOCK"}]


@pytest.mark.parametrize(
    "steps",
    [
        [block("skipping", question("a", SkipLogic=SKIP, **JOBS), question("b"))],
        [
            setting(nurse="no"),
            question("a", **JOBS),
            branch(chose("a", 7), setting(nurse="yes")),
            branch(field_is("nurse", "yes"), question("b")),
        ],
    ],
    ids=["past a skip", "through a field"],
)
def test_a_stand_in_finds_its_way_to_a_question(steps):
    design = read_design(survey(*steps)).design()

    def asked(aims):
        pages = rehearsed(Walker(design.pages, Subject(0, 0, {})), aims)
        return [shown.item.name for page in pages for shown in page]

    assert (asked(()), asked(design.ways_to({"b"}))) == (["a"], ["a", "b"])
