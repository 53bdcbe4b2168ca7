"""What a design compares, what it would show and cost, what it lacks, and what looks mistaken. No model is called."""

from collections import Counter
from collections.abc import Iterator
from dataclasses import replace
from pathlib import Path
from typing import TypedDict

from silab.analyses.effects.predictors import predictor_notes
from silab.analyses.effects.reaching import selection_cautions
from silab.api.preview import Preview, size_and_price
from silab.base.errors import InputError
from silab.base.paths import user_path
from silab.designs.duration import minutes
from silab.designs.flaws import Finding
from silab.designs.flows.findings import Missing, gap_notes, missing, mistakes, screening
from silab.designs.flows.words import cut, some
from silab.designs.levels.ordered import amount_lines, curves_of, pair_hints
from silab.designs.model import Design
from silab.designs.option_flaws import option_findings
from silab.designs.plan import plan_of
from silab.designs.plan.writing import PlanFigures, draft_of, plan_figures
from silab.designs.questionnaires import DesignFlags, read_design
from silab.display.blocks import Block, Notes, Table
from silab.display.findings import finding_lines
from silab.recipes.job import Settings
from silab.recipes.pilot import Pilot, PilotOptions
from silab.recipes.pilot_plans import Fieldwork

MOST_LISTED = 60


class FactorFound(TypedDict):
    name: str
    levels: list[str]
    analysed: bool  # whether results are split by it
    met_by: str


class PathTaken(TypedDict):
    cell: str
    calls: int
    answers: int
    blocks: list[str]


class DesignCheck(TypedDict):
    title: str
    plan: PlanFigures
    amounts: list[str]  # how prices and other amounts were read
    limits: list[str]  # what its comparisons lack, or cannot show
    runs: bool
    missing: list[Missing]
    mistakes: list[str]
    findings: list[Finding]
    minutes: float
    notes: list[str]
    factors: list[FactorFound]
    screens: list[str]
    paths: list[PathTaken]
    questions: int
    subjects: int
    calls: int
    input_tokens: int
    cost: tuple[float, float] | None
    view: str


def check(options: PilotOptions, settings: Settings, subject: int = 1) -> tuple[DesignCheck, Preview]:
    job = replace(options, allow_missing=True).job(settings)
    recipe = job.recipe
    assert isinstance(recipe, Pilot)
    planned, design, plan = size_and_price(job, settings.limits(), job.default_out(), None), recipe.design, recipe.plan
    flow = design.pages
    hints = pair_hints(design) if design.declared.hypothesis else ()
    found: DesignCheck = {
        "title": design.title,
        "plan": plan_figures(design, curves_of(design)),
        "amounts": amount_lines(design),
        "limits": [*hints, *selection_cautions(design)],
        "runs": options.allow_missing or not flow.missing,
        "missing": missing(flow),
        "mistakes": [*mistakes(flow), *planned.warnings, *predictor_notes(design), *_for_a_pilot(recipe)],
        "notes": [note for note in design.notes if note not in gap_notes(flow)],
        "factors": list(_factors(design)),
        "screens": screening(flow),
        "paths": _paths(plan),
        "findings": option_findings(design),
        "minutes": round(minutes(design), 1),
        "questions": len(design.asks),
        "subjects": job.spec.n,
        "calls": planned.to_ask.calls,
        "input_tokens": planned.to_ask.input_tokens,
        "cost": planned.to_ask.cost,
        "view": plan.view(subject),
    }
    return found, planned


def _for_a_pilot(pilot: Pilot) -> list[str]:
    """What its personas lack is no fault in a study of people."""
    try:
        return pilot.thin_cells()
    except InputError as refusal:
        return [f"It can be forecast and fielded, but not piloted on these personas. {refusal}"]


def draft_plan(path: str | Path, flags: DesignFlags = DesignFlags()) -> str:
    """The plan that silab infers from a .qsf, as YAML that names the file. No model is called."""
    path = user_path(path)
    design = read_design(path, replace(flags, allow_missing=True)).design()
    return draft_of(design, path.name, curves_of(design))


def _factors(design: Design) -> Iterator[FactorFound]:
    flow, plan = design.pages, plan_of(design)
    compared = {draw.name for found in plan.experiments for own in found.factors for draw in own.draws}
    for name, factor in flow.factors.items():
        some_only = "; ".join(f"{other} {', '.join(levels)}" for other, levels in factor.only.items())
        met_by = "everyone" if factor.crossed else some_only or "some, or all"
        levels = [flow.fixed_levels[name]] if name in flow.fixed_levels else list(factor.shares)
        yield {"name": name, "levels": levels, "analysed": name in compared, "met_by": met_by}


def _paths(plan: Fieldwork) -> list[PathTaken]:
    paths: dict[str, PathTaken] = {}
    for sitting, trials in plan.rehearsals:
        walker, cell = sitting.walker, str(sitting.labels["condition_id"] or "everyone")
        shown = Counter(
            walker.flow.showings[lap, id_].name
            for id_, laps in walker.memory.filled.items()
            for lap in laps
            if (lap, id_) in walker.flow.showings
        )
        answers = sum(len(getattr(trial.answer, "slots", ())) for trial in trials)
        paths.setdefault(
            cell, {"cell": cell, "calls": len(trials), "answers": answers, "blocks": list(filter(None, shown))}
        )
    return [paths[cell] for cell in sorted(paths)]


def check_blocks(found: DesignCheck, planned: Preview, subject: int) -> Iterator[Block]:
    """The plan comes first. What must be mended comes last, where a terminal leaves it in view."""
    yield Notes("What this study compares", [*found["plan"]["lines"], *found["amounts"], *found["limits"]])
    yield Notes(f"What subject {subject} sees, with stand-in answers", [found["view"]])
    if found["factors"]:
        rows = [
            [
                factor["name"],
                cut(some(factor["levels"]), 100),
                factor["met_by"],
                "compared by it" if factor["analysed"] else "in the export",
            ]
            for factor in found["factors"]
        ]
        yield Table("Factors", ["factor", "levels", "met by", "results"], rows)
    if found["paths"]:
        rows = [
            [route["cell"], str(route["calls"]), str(route["answers"]), cut(" > ".join(route["blocks"]), 200)]
            for route in found["paths"]
        ]
        yield Table("Paths of the first subjects", ["cell", "calls", "answers", "blocks"], rows)
    if found["screens"]:
        yield Notes(
            "A subject is screened out if", [*found["screens"], "--answer ID=VALUE fixes an answer for everyone."]
        )
    for title, lines in (("Notes", found["notes"]), ("Possible mistakes", found["mistakes"])):
        if lines:
            yield Notes(title, lines)
    for finding in found["findings"]:
        title, *lines = finding_lines(finding)
        yield Notes(title, lines)
    for lacking in found["missing"]:
        rows = [[its["name"], some(its["places"]), cut(its["detail"], 100)] for its in lacking["items"][:MOST_LISTED]]
        unlisted = lacking["count"] - len(rows)
        rest = [f"{unlisted:,} more are in --json."] if unlisted > 0 else []
        yield Table(f"Missing: {lacking['what']} ({lacking['count']:,})", ["name", "where", ""], rows)
        yield Notes("", [*rest, f"Use {lacking['remedy']}."])
    verdict = "It runs." if found["runs"] else "It will not run until what is missing is settled."
    if flaws := len(found["findings"]):
        verdict += f" Its options have {flaws:,} {'flaw' if flaws == 1 else 'flaws'}, listed above."
    verdict += " For the wording and the versions, use `silab review`."
    duration = f"about {found['minutes']:.0f} minutes" if found["minutes"] >= 1.5 else "a minute or so"
    size = [line for line in planned.lines() if not line.startswith(("Folder", "Warning"))]
    yield Notes(
        found["title"] or "This design",
        [f"Questions: {found['questions']:,}, which take a person {duration}", *size, verdict],
    )
