"""Where a question's labels came from, and how far they can be trusted. Other analyses treat them as answers."""

from collections.abc import Iterator

from silab.analyses.base import Analysis, Case, Summary
from silab.analyses.effects.effect import among_people
from silab.analyses.labels.figures import labelled
from silab.analyses.labels.results import LabelFigures, Labelled, PeopleLabels
from silab.display.blocks import Block, Notes, Table
from silab.display.formats import estimate, figure, interval_text, span
from silab.display.views import View

LEAST_KAPPA = 0.6
FEWEST_CHECKED = 30


class Labels(Analysis[LabelFigures]):
    key = "labels"

    def applies(self, case: Case) -> bool:
        return bool(case.codings) or not case.designs  # a coding run has no design, and may have no codebook yet

    def run(self, case: Case) -> LabelFigures:
        return {"questions": [labelled(case, coding) for coding in case.codings]}

    def blocks(self, found: LabelFigures) -> list[Block]:
        return [block for question in found["questions"] for block in _blocks(question)]

    def cautions(self, found: LabelFigures) -> list[str]:
        return [line for question in found["questions"] for line in _cautions(question)]

    def in_json(self, found: LabelFigures, first: Summary) -> Summary:
        questions: list[Summary] = []
        for question in found["questions"]:
            questions.append(dict(question))
            if "human" in question:
                effects = among_people(effect for effect in first["effects"] if effect["id"] == question["id"])
                questions[-1]["human"] = {**question["human"], "effects": effects}
        return {**found, "questions": questions}

    def view(self, case: Case, found: LabelFigures) -> View:
        methods = " ".join(map(_methods, found["questions"]))
        return View(methods=methods) if case.designs else View(methods=methods, work="Open answers were labelled")

    def shareable(self, case: Case, found: LabelFigures) -> LabelFigures | None:
        """A pilot's private codes are numbered before they get here. The coder's own run has their names."""
        return found if case.designs else None


def _blocks(question: Labelled) -> Iterator[Block]:
    yield Notes(f"{question['id']}: {question['source']} by {question['model']}", [])
    codes = [[code, f"{count:,}", question["codes"].get(code, "")] for code, count in question["counts"].items()]
    title = "Codebook, as the model drafted it" if question["drafted"] else "Codebook"
    yield Table(title, ["code", "distinct answers", "definition"], codes)
    if question["agreement"]:
        rows = [
            [
                row["code"] or "(all codes)",
                figure(row["by_user"], ","),
                figure(row["by_model"], ","),
                estimate(row["agreed"], share=True),
                figure(row["kappa"], "z.2f"),
                span(row["interval"], "z.2f"),
            ]
            for row in question["agreement"]
        ]
        title = f"Agreement with your labels, on {question['agreement'][0]['n']:,} answers"
        yield Table(title, ["code", "you", "model", "agreed", "kappa", "95%"], rows)
    if "human" in question:
        yield _beside(question["id"], question["human"])


def _cautions(question: Labelled) -> Iterator[str]:
    yield (
        f"The model read each of {question['texts']:,} distinct answers to {question['question']} alone,"
        " without its writer or its condition. Intervals do not cover its mistakes."
    )
    if question["unusable"]:
        yield f"{question['unusable']:,} of them got no usable label, and are left out."
    if question["uncoded"]:
        yield f"{question['uncoded']:,} later answers have no label yet. Repeat `silab code`, which buys only those."
    if not question["agreement"]:
        yield "No label has been checked against your own."
    elif (checked := question["agreement"][0]["n"]) < FEWEST_CHECKED:
        yield f"Your labels cover only {checked:,} answers. Code at least {FEWEST_CHECKED} before you trust a kappa."
    if weak := [row["code"] for row in question["agreement"] if row["code"] and _is_weak(row["kappa"])]:
        yield f"Kappa is under {LEAST_KAPPA} for {', '.join(weak)}. Sharpen the definition before you use that label."


def _is_weak(kappa: float | None) -> bool:
    return kappa is not None and kappa < LEAST_KAPPA


def _beside(id_: str, people: PeopleLabels) -> Table:
    with_strategy = len({share["strategy"] for share in people["shares"]}) > 1
    rows = []
    for share in people["shares"]:
        row = [share["code"], share["strategy"]] if with_strategy else [share["code"]]
        for figures in (share["simulated"], share["people"]):
            row += [estimate(figures["estimate"], share=True), interval_text(figures["interval"], share=True)]
        rows.append(row)
    lost = f", and {people['unusable']:,} with no usable label" if people["unusable"] else ""
    columns = ["code", *(["strategy"] if with_strategy else []), "simulated", "95%", "people", "95%"]
    return Table(f"{id_}: beside {people['n']:,} people in {people['file']}{lost}", columns, rows)


def _methods(question: Labelled) -> str:
    whose = "that the model drafted from a sample of them" if question["drafted"] else "that the researcher supplied"
    kappas = [
        f"{row['code'] or 'overall'} {row['kappa']:z.2f}" for row in question["agreement"] if row["kappa"] is not None
    ]
    checked = "The labels were not checked against a person's."
    if question["agreement"]:
        checked = (
            f"Against the researcher's own labels of {question['agreement'][0]['n']:,} answers, Cohen's kappa was"
            f" {', '.join(kappas) or 'undefined, as both gave every answer the same label'}."
        )
    lost = f" ({question['unusable']:,} got no usable label)" if question["unusable"] else ""
    return (
        f"The {question['texts']:,} distinct answers to {question['question']} were {question['source']} by"
        f" {question['model']}{lost}, one at a time and blind to the condition, with a codebook {whose}"
        f" ({', '.join(question['codes'])}). {checked}"
    )
