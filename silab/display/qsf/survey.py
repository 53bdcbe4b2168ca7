"""A flow that was written in silab as a whole Qualtrics survey."""

import math
import string
from collections.abc import Iterator, Sequence
from itertools import takewhile
from typing import Any

from silab.base.seeds import digest, seeded
from silab.designs.flows.draws import balanced_orders
from silab.designs.flows.model import Arm, Block, End, Flow, Group, ProfileDraw, Set, Shuffle, Step
from silab.designs.flows.pipes import FIELD, piped
from silab.designs.flows.words import described
from silab.display.qsf.logic import LogicWriter
from silab.display.qsf.nodes import Node, branch, embedded_data, ending, group, number_flow, randomizer
from silab.display.qsf.profiles import profile_script
from silab.display.qsf.prolific import Survey
from silab.display.qsf.questions import Payload, QuestionWriter, text_question
from silab.display.qsf.texts import Texts, description, refusal, require_fit
from silab.questions.logic import ALWAYS

MOST_EVEN_CELLS = 64  # beyond these, each further factor is even by itself

_NEVER = "0000-00-00 00:00:00"
_LANGUAGES = {"zh": "ZH-S", "zh-Hans": "ZH-S", "zh-CN": "ZH-S", "zh-Hant": "ZH-T", "zh-TW": "ZH-T", "zh-HK": "ZH-T"}
_REGIONAL = ("es-ES", "fr-CA", "pt-BR")  # Qualtrics knows other languages by their first code alone
_OPTIONS = {
    "BackButton": "false",
    "SaveAndContinue": "true",
    "SurveyProtection": "PublicSurvey",
    "BallotBoxStuffingPrevention": "false",
    "NoIndex": "Yes",
    "SecureResponseFiles": "true",
    "SurveyExpiration": "None",
    "SurveyTermination": "DefaultMessage",
    "Header": "",
    "Footer": "",
    "ProgressBarDisplay": "None",
    "PartialData": "+1 week",
    "ValidationMessage": None,
    "PreviousButton": "",
    "NextButton": "",
    "SurveyTitle": "Qualtrics Survey",  # a browser shows it, and the study's own could give the hypothesis away
    "SkinLibrary": "qualtrics",
    "SkinType": "templated",
    "Skin": {"brandingId": None, "templateId": "*2014", "overrides": None},
    "NewScoring": 1,
}
_NO_SCORING: Node = {
    "ScoringCategories": [],
    "ScoringCategoryGroups": [],
    "ScoringSummaryCategory": None,
    "ScoringSummaryAfterQuestions": 0,
    "ScoringSummaryAfterSurvey": 0,
    "DefaultScoringCategory": None,
    "AutoScoringCategory": None,
}


def order_field(step: Shuffle) -> str:
    """Holds the order in which a person met a randomizer's arms, as `low|high|middle`."""
    return f"{step.id}_DO"


def _only_assigns(step: Step) -> bool:
    if not isinstance(step, Shuffle) or not step.factors or step.pick != 1:
        return False
    return all(isinstance(inner, Set) for arm in step.arms for inner in arm.steps)


class _Writer:
    def __init__(self, flow: Flow) -> None:
        self._flow = flow
        self._texts = Texts(flow)
        self._logic = LogicWriter(flow, self._texts)
        writer = QuestionWriter(flow, self._texts, self._logic)
        self.questions: list[Payload] = [writer.question(item) for item in flow.items.values()]
        self.blocks: dict[tuple[str, ...], Node] = {}
        self._seed = digest(self.questions)

    def new_id(self, prefix: str, *labels: object) -> str:
        """The same design gives the same file."""
        draw = seeded(0, "qsf", self._seed, prefix, labels)
        return prefix + "".join(draw.choices(string.ascii_letters + string.digits, k=15))

    def nodes(self, steps: Sequence[Step]) -> list[Node]:
        if steps and isinstance(steps[0], Set):
            return [*self._step(steps[0]), *self.nodes(steps[1:])]
        assigning = [step for step in takewhile(_only_assigns, steps) if isinstance(step, Shuffle)]
        while math.prod(len(step.arms) for step in assigning) > MOST_EVEN_CELLS:
            assigning.pop()
        return [*self._nested(assigning), *(node for step in steps[len(assigning) :] for node in self._step(step))]

    def _nested(self, assigning: Sequence[Shuffle]) -> list[Node]:
        """Randomizers in a row would even out each factor. One inside another, they even out the cells."""
        if not assigning:
            return []
        first, *others = assigning
        arms = [group(description(arm.name), [*self.nodes(arm.steps), *self._nested(others)]) for arm in first.arms]
        return [randomizer(arms, 1)]

    def _step(self, step: Step) -> Iterator[Node]:
        match step:
            case Block():
                yield from self._page(step)
            case Set():
                names = self._texts.fields
                if fields := {
                    names[name]: self._texts.value(name, text) for name, text in step.fields if name in names
                }:
                    yield embedded_data(fields)
            case End():
                yield ending("Screened" if step.screened else "Complete")
            case Group() if step.when == ALWAYS:
                yield from self.nodes(step.steps)
            case Group():
                name = description(described(step.when, self._flow.items))
                yield branch(name, self._logic.logic(step.when), self.nodes(step.steps))
            case Shuffle() if step.repeated:
                yield self._counterbalanced(step)
            case Shuffle():
                yield randomizer([self._arm(step, arm) for arm in step.arms], step.pick, even=step.even)
            case ProfileDraw():
                yield embedded_data(dict.fromkeys(step.fields))
                yield self._drawing(step)

    def _arm(self, step: Shuffle, arm: Arm) -> Node:
        """Each notes itself in a field, so that any export shows what a person met, and in what order."""
        nodes = self.nodes(arm.steps)
        if not step.factors:
            field, name = order_field(step), require_fit(arm.name, "question")
            listed = name if step.pick == 1 else f"{piped(FIELD + field)}|{name}"
            nodes.insert(0, embedded_data({field: listed}))
        return group(description(arm.name), nodes)

    def _counterbalanced(self, step: Shuffle) -> Node:
        """Each person gets one row of the Latin square."""
        orders = []
        for order in balanced_orders(len(step.arms)):
            arms = [step.arms[place] for place in order]
            listed = "|".join(require_fit(arm.name, "level") for arm in arms)
            nodes = [node for arm in arms for node in self.nodes(arm.steps)]
            orders.append(group(description(listed), [embedded_data({order_field(step): listed}), *nodes]))
        return randomizer(orders, 1)

    def _page(self, block: Block) -> Iterator[Node]:
        if block.laps or block.order or block.skips:
            raise refusal(f"The block {block.name or block.id}, with its loop, order or skips,", "Write it as steps.")
        elements: list[Node] = []
        on_page: set[str] = set()
        for name in block.items:
            item = self._flow.items.get(name)
            # Qualtrics knows an answer only once its page has been sent.
            if not item or item.reads & on_page:
                elements.append({"Type": "Page Break"})
                on_page = set()
            if item:
                elements.append({"Type": "Question", "QuestionID": self._texts.question_ids[name]})
                on_page.add(name)
        items = [self._flow.items[name] for name in block.items if name]
        if items:
            if not block.items[-1]:
                elements.pop()
            asked = ", ".join(item.name for item in items if item.boxes)
            yield self._block(block.items, asked or items[0].text, elements)

    def _drawing(self, draw: ProfileDraw) -> Node:
        """Piped text is filled before a page's script runs, so the profiles are drawn on a page of their own."""
        question_id, name = f"QID{len(self.questions) + 1}", "Draws the profiles"
        question = text_question(question_id, f"text_{question_id}", "&nbsp;", name)
        self.questions.append({**question, "QuestionJS": profile_script(draw)})
        return self._block((question_id,), name, [{"Type": "Question", "QuestionID": question_id}])

    def _block(self, items: tuple[str, ...], name: str, elements: list[Node]) -> Node:
        if items not in self.blocks:
            self.blocks[items] = {
                "Type": "Standard" if self.blocks else "Default",
                "Description": description(f"{len(self.blocks) + 1}. {name}"),
                "ID": self.new_id("BL_", items),
                "BlockElements": elements,
                "Options": {"BlockLocking": "false", "RandomizeQuestions": "false", "BlockVisibility": "Expanded"},
            }
        return {"Type": "Standard", "ID": self.blocks[items]["ID"], "Autofill": []}


def _language(code: str) -> str:
    if code in _LANGUAGES:
        return _LANGUAGES[code]
    return (code if code in _REGIONAL else code.partition("-")[0]).upper().replace("ZH", "ZH-S")


def survey_of(flow: Flow) -> Survey:
    """For a flow of plain text. One that was read from a .qsf is handed back as that file."""
    writer = _Writer(flow)
    root: Node = {"Type": "Root", "FlowID": "FL_1", "Flow": writer.nodes(flow.steps)}
    number_flow(root, root["Flow"])
    survey_id, responses_id, owner_id = map(writer.new_id, ("SV_", "RS_", "UR_"))
    trash = {
        "Type": "Trash",
        "Description": "Trash / Unused Questions",
        "ID": writer.new_id("BL_"),
        "BlockElements": [],
    }
    # From 1, since Qualtrics writes a mapping whose keys count from 0 as a list.
    blocks = {str(number): block for number, block in enumerate([*writer.blocks.values(), trash], start=1)}

    def element(kind: str, primary: str, payload: Any, secondary: str | None = None) -> Node:
        attributes = {"PrimaryAttribute": primary, "SecondaryAttribute": secondary, "TertiaryAttribute": None}
        return {"SurveyID": survey_id, "Element": kind, **attributes, "Payload": payload}

    entry = {
        "SurveyID": survey_id,
        "SurveyName": description(flow.title) or "Study",
        "SurveyDescription": None,
        "SurveyOwnerID": owner_id,
        "SurveyBrandID": "qualtrics",
        "DivisionID": None,
        "SurveyLanguage": _language(flow.language),
        "SurveyActiveResponseSet": responses_id,
        "SurveyStatus": "Inactive",
        "SurveyStartDate": _NEVER,
        "SurveyExpirationDate": _NEVER,
        "SurveyCreationDate": _NEVER,
        "CreatorID": owner_id,
        "LastModified": _NEVER,
        "LastAccessed": _NEVER,
        "LastActivated": _NEVER,
        "Deleted": None,
    }
    elements = [
        element("BL", "Survey Blocks", blocks),
        element("FL", "Survey Flow", root),
        element("SO", "Survey Options", _OPTIONS),
        element("SCO", "Scoring", _NO_SCORING),
        element("RS", responses_id, None, "Default Response Set"),
        element("STAT", "Survey Statistics", {"MobileCompatible": True, "ID": "Survey Statistics"}),
        element("QC", "Survey Question Count", None, str(len(writer.questions))),
    ]
    for question in writer.questions:
        elements.append(element("SQ", question["QuestionID"], question, question["QuestionDescription"]))
    return {"SurveyEntry": entry, "SurveyElements": elements}
