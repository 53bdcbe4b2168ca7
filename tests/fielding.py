"""What a written .qsf must be like, and seeded designs to write."""

import math
import os
import random
import re
import subprocess
from pathlib import Path

import pandas

from silab.analyses.effects.effect import effect_name
from silab.designs.measures import measure_name
from silab.tables.writing import plain_cell, safe_cell

ENTRY_KEYS = 17
QUESTION_KEYS = {
    "QuestionText",
    "DataExportTag",
    "QuestionID",
    "QuestionType",
    "Selector",
    "Configuration",
    "QuestionDescription",
    "Language",
}
AGREE = ["Strongly disagree", "Disagree", "Neither agree nor disagree", "Agree", "Strongly agree"]
AWKWARD = [
    "",
    " R&D <b>now</b>",
    ' "so" & <script>alert(1)</script>',
    " 5 < 6 > 4",
    " é 中",
    " &amp; $5",
    "\nNext line",
]


def payloads(survey, element):
    return [part["Payload"] for part in survey["SurveyElements"] if part["Element"] == element]


def nodes_of(node):
    yield node
    for child in node.get("Flow", []):
        yield from nodes_of(child)


def require_importable(survey):
    """The rules that real exports follow, and that others report Qualtrics's import to need."""
    entry, elements = survey["SurveyEntry"], survey["SurveyElements"]
    assert len(entry) == ENTRY_KEYS
    assert {part["Element"] for part in elements} == {"BL", "FL", "SO", "SCO", "RS", "STAT", "QC", "SQ"}
    for part in elements:
        assert list(part) == [
            "SurveyID",
            "Element",
            *(f"{n}Attribute" for n in ("Primary", "Secondary", "Tertiary")),
            "Payload",
        ]
        assert part["SurveyID"] == entry["SurveyID"]
        assert part["Element"] != "SQ" or part["PrimaryAttribute"] == part["Payload"]["QuestionID"]
    (blocks,), (root,), questions = payloads(survey, "BL"), payloads(survey, "FL"), payloads(survey, "SQ")
    block_ids = [block["ID"] for block in blocks.values()]
    assert len(set(block_ids)) == len(block_ids)
    assert all(re.fullmatch("BL_[A-Za-z0-9]{15}", block_id) for block_id in block_ids)
    assert [block["Type"] for block in blocks.values()].count("Trash") == 1
    nodes = list(nodes_of(root))
    assert len({node["FlowID"] for node in nodes}) == len(nodes) <= root["Properties"]["Count"]
    assert {node["ID"] for node in nodes if "ID" in node} <= set(block_ids)
    placed = [part.get("QuestionID") for block in blocks.values() for part in block["BlockElements"]]
    assert sorted(filter(None, placed)) == sorted(question["QuestionID"] for question in questions)
    assert len({question["DataExportTag"] for question in questions}) == len(questions)
    for question in questions:
        assert question.keys() >= QUESTION_KEYS
        assert len(question["QuestionDescription"]) <= 107
        assert question["QuestionType"] != "TE" or "SubSelector" not in question
        assert "ChoiceGroups" not in question
        assert question.get("Choices") != {}
        assert question.get("ChoiceOrder", []) == list(question.get("Choices", []))
        assert all(int(key) < question["NextChoiceId"] for key in question.get("Choices", []))
    assert "Conjunction" not in str(survey)


class _Generator:
    def __init__(self, seed):
        self.draw = random.Random(seed)
        self.factors = {
            f"factor{number}": {f"l{level}": f"words {number}.{level}{self.awkward()}" for level in range(size)}
            for number, size in enumerate(self.draw.choices([2, 3], k=self.draw.randint(1, 3)))
        }
        self.tests = [f'{name} == "l1"' for name in self.factors] + ['factor0 not in ["l0"]']
        self.pipes = list(self.factors)
        self.count = 0

    def awkward(self):
        return self.draw.choice(AWKWARD)

    def condition(self, depth=0):
        if depth == 2 or self.draw.random() < 0.4:
            return self.draw.choice(self.tests)
        joined = self.draw.choice([" and ", " or "]).join(self.condition(depth + 1) for _ in range(2))
        return f"{self.draw.choice(['', 'not '])}({joined})"

    def question(self):
        self.count += 1
        name, shown_if = f"q{self.count}", self.condition()
        step = {"id": name, "text": f"Question {self.count} {{{self.draw.choice(self.pipes)}}}{self.awkward()}"}
        fruit = ["Apple", f"Pear{self.awkward()}".replace("\n", " "), "Plum"]
        form, tests = self.draw.choice(
            [
                ({"scale": AGREE, "off_scale": ["Don't know"]}, [f"{name} >= 3", f"{name} < 4"]),
                ({"scale": dict(zip(AGREE, range(-2, 3), strict=True))}, [f"{name} > 0", f'{name} != "Agree"']),
                ({"options": [*fruit, "Other"]}, [f'{name} in ["Apple", "Plum"]']),
                ({"several": fruit, "min": 1, "max": 2}, [f'"Plum" in {name}']),
                ({"several": fruit, "off_scale": ["None of these"]}, [f'"Apple" not in {name}']),
                ({"number": {"min": 0, "max": 10, "whole": True}}, [f"{name} <= 5", f"{name} == 3"]),
                ({"free_text": True}, []),
                ({"rank": fruit}, [f"{name}_1 < 2"]),
                ({"allocate": {"total": 12, "among": fruit}}, [f"{name}_3 >= 4"]),
            ]
        )
        self.tests += tests
        if not form.keys() & {"rank", "allocate", "several"}:
            self.pipes.append(name)
        return step | form | ({"show_if": shown_if} if self.draw.random() < 0.3 else {})

    def steps(self, count, depth=0):
        return [self.step(depth) for _ in range(count)]

    def step(self, depth):
        match self.draw.randrange(8) if depth < 2 else None:
            case 0:
                return {"if": self.condition(), "then": self.steps(2, depth + 1), "else": self.steps(1, depth + 1)}
            case 1:
                return {"shuffle": [*self.steps(2, depth + 1), self.question()], "pick": self.draw.randint(1, 3)}
            case 2:
                return {"page": [{"text": f"Read this{self.awkward()}"}, self.question()]}
            case 3 if depth == 0 and self.count:
                ending = {"end": self.draw.choice(["screened", "complete"])}
                return {"if": f"{self.tests[-1]} and {self.condition()}", "then": [ending]}
        return self.question()


def generated_design(seed):
    """A flow with factors, every form of question, logic, shuffles, piped answers and awkward text."""
    generator = _Generator(seed)
    opening = {"text": " / ".join(f"{{{name}}}" for name in generator.factors)}
    return {
        "title": f"Study {seed}",
        "factors": generator.factors,
        "flow": [opening, *generator.steps(7), generator.question()],
    }


FIGURES = ("estimate", "se", "low", "high", "p", "p_holm")


def run_script(folder, *export, passed=False, **environment):
    """What R printed, and its figures by measure, kind and contrast."""
    command = ["Rscript", Path(folder) / "analysis.R", *export]
    done = subprocess.run(command, capture_output=True, encoding="utf-8", env=os.environ | environment)
    assert (done.returncode, done.stderr) == (0, "")
    table = pandas.read_csv(Path(folder) / "results.csv", keep_default_na=False, na_values=dict.fromkeys(FIGURES, "NA"))
    rows = table[table.strategy.str.endswith("passed") == passed].itertuples()
    return done.stdout, {
        (plain_cell(row.measure), row.kind, row.contrast): [getattr(row, name, math.nan) for name in FIGURES]
        for row in rows
    }


def effects_in(summary, sample=None):
    """silab's own figures of the effects that the script gives, under the same keys."""
    found = {}
    for effect in summary["effects"]:
        if effect["kind"] in ("main effect", "interaction", "simple effect", "amce", "trend"):
            levels = {safe_cell(name): list(map(safe_cell, pair)) for name, pair in effect["levels"].items()}
            contrast = effect_name({"kind": effect["kind"], "levels": levels})
            own = effect[sample] if sample else effect
            figures = [own["estimate"], own["se"], *(own["interval"] or [None, None]), own["p"], own["p_holm"]]
            key = measure_name(effect["id"], effect["share_of"]), effect["kind"], contrast
            found[key] = [math.nan if figure is None else figure for figure in figures]
    return found
