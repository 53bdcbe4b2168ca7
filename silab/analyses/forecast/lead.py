"""A forecast's short answer."""

import math
from collections.abc import Iterator, Mapping

from silab.analyses.answer.fitting import asides_last, first_that_fit, question_words, range_text
from silab.analyses.base import Lead
from silab.analyses.effects.effect import Effect
from silab.analyses.forecast.blocks import (
    BESIDE_COLUMNS,
    figures_beside,
    levels_beside_people,
    ranking_advice,
    shown_questions,
)
from silab.analyses.forecast.figures import as_effect
from silab.analyses.forecast.results import AgainstPeople, CalibrationSource, ForecastFigures, QuestionForecast
from silab.analyses.forecast.sizing import no_size_line, size_lines, study_size, untested_lines
from silab.display.blocks import Table
from silab.display.formats import estimate, interval_text
from silab.tables.qualtrics import stand_ins_of

NO_SKILL = {"unskilled": "No skill: do not plan on this", "unchecked": "No skill shown: do not plan on this"}


def lead_of(found: ForecastFigures) -> Lead:
    source, human = found["calibration"], found.get("human")
    what = f"a forecast for {found['population']}, in {found['as_of']}"
    wording = {question["id"]: question_words(question["text"]) for question in found["questions"]}
    lead = Lead(found["title"], what, effects_of(found), wording | found.get("wording", {}), found.get("legend", ()))
    if source["slope"] is None:
        is_awaited = source["source"] == "unchecked" and not found["date"]
        return lead._replace(
            verdict="No forecast yet" if is_awaited else NO_SKILL.get(source["source"], ""),
            lines=[source["sentence"], *(_how_it_fared(human) if human else ())],
            no_sizes=f"This forecast cannot give a sample size. {source['sentence']}",
        )
    lines = list(_how_it_fared(human)) if human else []
    closing = [_trust(source)]
    if found["digest"]:
        start = "The forecast is known by" if human else "To register it, give"
        closing.append(f"{start} its date, {found['date']}, and its digest, {found['digest']}.")
    lead = lead._replace(lines=lines, requests=found.get("requests", ()), advice=closing, basis=source["sentence"])
    if not lead.effects:
        no_sizes = " ".join(["This forecast has no effect to detect.", *found["warnings"]])
        levels = _levels_beside(found, lead.wording) if human else list(map(_levels, shown_questions(found)))
        lead = lead._replace(levels=first_that_fit(levels), no_sizes=no_sizes)
    if human:
        stand_ins = stand_ins_of(human["notes"])
        whose = f"{stand_ins} answers" if stand_ins else "people"
        return lead._replace(what=f"the {whose} in {human['file']}, beside the forecast")
    rankings = found.get("ranking", [])
    has_pairs = any(effect.get("is_declared") for effect in lead.effects)
    size = study_size(found)
    advice = list(size_lines(size)) if size else []
    if lead.effects and not size:
        advice.append(no_size_line(lead.effects))
    if rankings and rankings[0]["id"] == lead.effects[0]["id"] and not has_pairs:
        if rankings[0]["short_list"]:
            advice = [f"With every arm, as `silab field` writes it, field {size.people:,} people."] if size else []
        advice.insert(0, ranking_advice(rankings[0]))
    if not rankings:  # a ranking shows no pairs
        advice += untested_lines(lead.effects)
    command = "" if lead.requests and not lead.effects else "silab field RUN --out study"
    people = size.people if size else None
    return lead._replace(rankings=rankings, advice=[*advice, *lead.advice], people=people, command=command)


def unchecked_lines(found: ForecastFigures) -> list[str]:
    return [f"Not checked: {line[0].lower()}{line[1:]}" for line in found["outside"]]


def effects_of(found: ForecastFigures) -> list[Effect]:
    """With people's beside them. Those that were registered may lack what an effect now says of its measure."""
    ranges = {question["id"]: question["range"] for question in found["questions"]}
    cells = math.prod(map(len, found["factors"].values()))
    beside = found["human"]["effects"] if "human" in found else []
    peoples = {repr((each["id"], each["share_of"], each["kind"], each["levels"])): each["observed"] for each in beside}
    effects = []
    for stored in found["effects"]:
        span = ranges.get(stored["id"]) if stored["share_of"] is None else (0, 1)
        theirs = peoples.get(repr((stored["id"], stored["share_of"], stored["kind"], stored["levels"])))
        effects.append(as_effect({**stored, "human": theirs} if theirs else stored, span, cells))
    return effects


def _trust(source: CalibrationSource) -> str:
    if source["source"] != "checked":
        return source["sentence"]
    passed = f"This model passed its check: intervals like these held {source['coverage']:.0%} of real effects."
    if studies := source.get("bank_studies"):
        return f"{passed} They also allow for how it did on {studies:,} studies of your bank."
    return passed


def _how_it_fared(human: AgainstPeople) -> Iterator[str]:
    if human["rmse"] is None or human["rmse_no_effect"] is None:
        yield from levels_beside_people(human)
        return
    miss, miss_of_none = f"{human['rmse']:.1f}", f"{human['rmse_no_effect']:.1f}"
    fared = "no better than" if miss == miss_of_none else "better than"
    if float(miss) > float(miss_of_none):
        fared = "worse than"
    yield (
        f"The forecast did {fared} guessing no effect: it missed by {miss} points in 100, against {miss_of_none}."
        " Both include the people's own noise."
    )
    if judged := [effect["inside"] for effect in human["effects"] if effect["inside"] is not None]:
        yield f"{sum(judged):,} of {len(judged):,} effects fell in its 90% interval, allowing for that noise."


def _levels(question: QuestionForecast) -> Table:
    rows = []
    for cell in question["cells"]:
        shown = {"Mean": cell["mean"]} if cell["mean"] else cell["shares"]
        is_share = not cell["mean"]
        for label, level in shown.items():
            figures = estimate(level["estimate"], share=is_share), interval_text(level["interval"], share=is_share)
            rows.append([", ".join([*cell["levels"].values(), label]), *figures])
    title = f"{question['id']}: {question_words(question['text'])}{range_text(question['range'])}"
    return Table(title, ["", "forecast", "90%"], rows, brief=True)


def _levels_beside(found: ForecastFigures, wording: Mapping[str, str]) -> list[Table]:
    """For each measure that people answered, their figures and then the forecast's."""
    ranges = {question["id"]: question["range"] for question in found["questions"]}
    tables: dict[str, Table] = {}
    for cell in asides_last(found["human"]["cells"], found.get("asides", ())):
        name, option = cell["id"], cell["share_of"]
        title = ": ".join(filter(None, [name, wording.get(name)])) + ("" if option else range_text(ranges.get(name)))
        table = tables.setdefault(name, Table(title, ["", *BESIDE_COLUMNS], [], brief=True))
        table.rows.append([", ".join([*cell["levels"].values(), option or "Mean"]), *figures_beside(cell)])
    return list(tables.values())
