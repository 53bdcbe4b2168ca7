"""Where a question's labels came from, and how far they can be trusted. Other analyses treat them as answers."""

from collections.abc import Iterator

from silab.analyses.base import Analysis, Case
from silab.analyses.effects.blocks import effect_name
from silab.analyses.effects.results import Mean
from silab.analyses.labels.figures import labelled
from silab.analyses.labels.results import LabelFigures, Labelled, People
from silab.display.blocks import Block, Notes, Table
from silab.display.formats import estimate, figure, span
from silab.display.views import View

LEAST_KAPPA = 0.6
FEWEST_CHECKED = 30


class Labels(Analysis[LabelFigures]):
    def applies(self, case: Case) -> bool:
        return bool(case.codings) or not case.designs  # a coding run has no design, and may have no codebook yet

    def run(self, case: Case) -> LabelFigures:
        return {"questions": [labelled(case, coding) for coding in case.codings]}

    def blocks(self, found: LabelFigures) -> list[Block]:
        return [block for one in found["questions"] for block in _blocks(one)]

    def view(self, case: Case, found: LabelFigures) -> View:
        methods = " ".join(map(_methods, found["questions"]))
        return View(methods=methods) if case.designs else View(methods=methods, work="Open answers were labelled")

    def shareable(self, case: Case, found: LabelFigures) -> LabelFigures | None:
        """A pilot's private codes are numbered before they get here. The coder's own run has their names."""
        return found if case.designs else None


def _blocks(one: Labelled) -> Iterator[Block]:
    yield Notes(f"{one['id']}: {one['source']} by {one['model']}", list(_cautions(one)))
    codes = [[code, f"{count:,}", one["codes"].get(code, "")] for code, count in one["counts"].items()]
    yield Table(
        f"Codebook{', as the model drafted it' * one['drafted']}", ["code", "distinct answers", "definition"], codes
    )
    if one["agreement"]:
        rows = [
            [
                row["code"] or "(all codes)",
                figure(row["by_user"], ","),
                figure(row["by_model"], ","),
                estimate(row["agreed"], share=True),
                figure(row["kappa"], "z.2f"),
                span(row["interval"], "z.2f"),
            ]
            for row in one["agreement"]
        ]
        title = f"Agreement with your labels, on {one['agreement'][0]['n']:,} answers"
        yield Table(title, ["code", "you", "model", "agreed", "kappa", "95%"], rows)
    if "human" in one:
        yield from _beside(one["id"], one["human"])


def _cautions(one: Labelled) -> Iterator[str]:
    yield (
        f"The model read each of {one['texts']:,} distinct answers to {one['question']} alone, without its writer or"
        " its condition. Intervals do not cover its mistakes."
    )
    if one["unusable"]:
        yield f"{one['unusable']:,} of them got no usable label, and are left out."
    if one["uncoded"]:
        yield f"{one['uncoded']:,} later answers have no label yet. Repeat `silab code`, which buys only those."
    if not one["agreement"]:
        yield "No label has been checked against your own."
    elif (checked := one["agreement"][0]["n"]) < FEWEST_CHECKED:
        yield f"Your labels cover only {checked:,} answers. Code at least {FEWEST_CHECKED} before you trust a kappa."
    if weak := [row["code"] for row in one["agreement"] if row["code"] and _is_weak(row["kappa"])]:
        yield f"Kappa is under {LEAST_KAPPA} for {', '.join(weak)}. Sharpen the definition before you use that label."


def _is_weak(kappa: float | None) -> bool:
    return kappa is not None and kappa < LEAST_KAPPA


def _beside(id_: str, people: People) -> Iterator[Block]:
    several = len({row["strategy"] for row in people["shares"]}) > 1
    columns = [*["strategy"] * several, "simulated", "95%", "people", "95%"]

    def cells(strategy: str, *both: Mean, signed: bool = False) -> list[str]:
        texts = [strategy] * several
        for one in both:
            ends = span(one["interval"], lambda end: f"{100 * end:z.1f}")
            texts += [estimate(one["estimate"], share=True, signed=signed), ends]
        return texts

    lost = f", and {people['unusable']:,} with no usable label" if people["unusable"] else ""
    shares = [[row["code"], *cells(row["strategy"], row["simulated"], row["people"])] for row in people["shares"]]
    yield Table(f"{id_}: beside {people['n']:,} people in {people['file']}{lost}", ["code", *columns], shares)
    if effects := [
        [row["code"], effect_name(row), *cells(row["strategy"], row["simulated"], row["people"], signed=True)]
        for row in people["beside"]
    ]:
        yield Table(f"{id_}: effects beside people's", ["code", "contrast", *columns], effects)


def _methods(one: Labelled) -> str:
    whose = "that the model drafted from a sample of them" if one["drafted"] else "that the researcher supplied"
    kappas = [f"{row['code'] or 'overall'} {row['kappa']:z.2f}" for row in one["agreement"] if row["kappa"] is not None]
    checked = "The labels were not checked against a person's."
    if one["agreement"]:
        checked = (
            f"Against the researcher's own labels of {one['agreement'][0]['n']:,} answers, Cohen's kappa was"
            f" {', '.join(kappas) or 'undefined, as both gave every answer the same label'}."
        )
    lost = f" ({one['unusable']:,} got no usable label)" if one["unusable"] else ""
    return (
        f"The {one['texts']:,} distinct answers to {one['question']} were {one['source']} by {one['model']}{lost}, one"
        f" at a time and blind to the condition, with a codebook {whose} ({', '.join(one['codes'])}). {checked}"
    )
