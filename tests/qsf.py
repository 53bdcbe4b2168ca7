"""Small Qualtrics surveys for tests, and a subject who walks them with given answers. A question's id is its tag."""

import json
from itertools import islice
from pathlib import Path

from silab.designs.flows.factors import dealt
from silab.designs.flows.rehearsing.stand_in import StandIn, conversed
from silab.designs.flows.walker import Subject, Walker
from silab.designs.questionnaires import DesignFlags, read_design

BREAK = {"Type": "Page Break"}


def entries(*labels):
    return {str(key): one if isinstance(one, dict) else {"Display": one} for key, one in enumerate(labels, start=1)}


def question(tag, kind="MC", selector="SAVR", text=None, choices=("Yes", "No"), **fields):
    basics = {"QuestionID": f"QID{tag}", "DataExportTag": tag, "QuestionType": kind, "Selector": selector}
    text = f"{tag}?" if text is None else text
    return {**basics, "QuestionText": text, "Choices": entries(*choices), "DefaultChoices": False, **fields}


def passage(tag, text=None, **fields):
    return question(tag, "DB", "TB", text or tag, (), **fields)


def typed(tag, **fields):
    return question(tag, "TE", "SL", choices=(), **fields)


def matrix(tag, rows=("Tea", "Coffee"), points=("Bad", "Fair", "Good"), selector="Likert", **fields):
    fields = {"SubSelector": "SingleAnswer", "Answers": entries(*points), **fields}
    return question(tag, "Matrix", selector, choices=rows, **fields)


def validation(sort, **settings):
    return {"Settings": {"Type": sort, "ForceResponse": "ON", **settings}}


def logic(*tests):
    return {"Type": "BooleanExpression", "0": {"Type": "If", **{str(at): one for at, one in enumerate(tests)}}}


def chose(tag, key, operator="Selected", **more):
    return {
        "LogicType": "Question",
        "Operator": operator,
        "LeftOperand": f"q://QID{tag}/SelectableChoice/{key}",
        **more,
    }


def field_is(name, value, operator="EqualTo", **more):
    return {"LogicType": "EmbeddedField", "LeftOperand": name, "Operator": operator, "RightOperand": value, **more}


def block(name, *questions, **options):
    return {"Type": "Block", "ID": f"BL_{name}", "_name": name, "_questions": questions, "_options": options}


def setting(**fields):
    sorts = [{"Type": "Recipient"} if one is None else {"Type": "Custom", "Value": one} for one in fields.values()]
    return {
        "Type": "EmbeddedData",
        "EmbeddedData": [{"Field": name, **one} for name, one in zip(fields, sorts, strict=True)],
    }


def randomizer(*steps, pick=1, even=True):
    return {"Type": "BlockRandomizer", "SubSet": pick, "EvenPresentation": even, "Flow": list(steps)}


def branch(test, *steps):
    return {"Type": "Branch", "BranchLogic": logic(test), "Flow": list(steps)}


def group(*steps):
    return {"Type": "Group", "Flow": list(steps)}


END = {"Type": "EndSurvey"}


def survey(*flow, **parts):
    """A question among the steps stands in a block of its own."""
    blocks, questions, ids = {}, {}, iter(range(1, 100_000))

    def step(one):
        one = block(one["DataExportTag"], one) if "QuestionID" in one else one
        if "_questions" in one:
            questions.update({its["QuestionID"]: its for its in one["_questions"] if its is not BREAK})
            listed = [{name: its.get(name) for name in ("QuestionID", "SkipLogic")} for its in one["_questions"]]
            about = {"ID": one["ID"], "Description": one["_name"], "Options": one["_options"]}
            blocks[one["ID"]] = {**about, "BlockElements": listed}
        own = {name: value for name, value in one.items() if name[0] != "_"}
        return {**own, "FlowID": f"FL_{next(ids)}", "Flow": list(map(step, one.get("Flow", ())))}

    parts = {"FL": {"Type": "Root", "Flow": list(map(step, flow))}, "BL": list(blocks.values()), **parts}
    elements = [{"Element": name, "Payload": payload} for name, payload in parts.items()]
    elements += [{"Element": "SQ", "PrimaryAttribute": id_, "Payload": one} for id_, one in questions.items()]
    return {"SurveyEntry": {"SurveyName": "Pilot", "SurveyLanguage": "EN"}, "SurveyElements": elements}


def saved(*flow, name="s.qsf", **parts):
    Path(name).write_text(json.dumps(survey(*flow, **parts)))
    return name


def flow_of(*steps, parts=None, **flags):
    return read_design(survey(*steps, **parts or {}), DesignFlags(**flags)).questionnaire


class Walked:
    """What is not among `answers` is answered by a stand-in."""

    def __init__(self, flow, position=0, seed=0, **answers):
        levels = next(islice(dealt(flow, seed), position, None))
        self.walker = walker = Walker(flow, Subject(seed, position, levels, turn=position))
        stand_in = StandIn(walker)
        self.told = list(conversed(walker.pages(), lambda page: {**stand_in.answers(page), **answers}))
        self.shown = [one for page, _ in self.told for one in page]
        self.pages = [[one.item.name for one in page] for page, _ in self.told]
        self.names = [one.item.name for one in self.shown]
        self.texts = [one.text for one in self.shown]
        self.boxes = {box.id: box for one in self.shown for box in one.boxes}

    def options(self, name):
        return list(self.boxes[name].options)
