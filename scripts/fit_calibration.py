"""Fit the calibration that silab ships, and say how well it holds: `fit_calibration.py BANKS`.

The bank tess must have been fetched. BANKS is a folder of toplines (`*.csv.gz`), with a `populations.csv` that has the
columns study, population and year. Replies are kept in `benchmarks/forecast_replies.json`, under their prompts' codes.
Where a prompt has none, as after a change of wording, the script writes it to --prompts and stops. Have a model that
has seen no result answer those, and give its replies with --replies.
"""

import json
import math
from collections.abc import Callable, Collection, Iterator, Mapping, Sequence
from itertools import pairwise
from pathlib import Path
from typing import Any, NamedTuple

import cyclopts
import numpy as np

from silab import tables
from silab.analyses.calibration.arms import ArmJudgement, fitted_arms, judged_arms
from silab.analyses.calibration.checking import judge
from silab.analyses.calibration.held_out import Predicted, by_doubt, with_slopes
from silab.analyses.calibration.record import record_of
from silab.analyses.stated import forecasts_in
from silab.bank import tess
from silab.bank.basis import SHIPPED_FILE
from silab.bank.checks import load_check
from silab.bank.store import load_bank
from silab.bank.toplines import OPTIONAL, REQUIRED, read_toplines
from silab.base.files import read_json, read_text, write_atomic
from silab.evidence.bank import BankForecasts, BankStudy, StudyBank
from silab.evidence.basis import Shipped
from silab.journal.answers import Response, unfolded
from silab.models.paste.files import code_of, whole_prompt
from silab.questions.forms import Shares
from silab.questions.stated import entries_in, read_stated
from silab.sittings.base import Asking
from silab.sittings.forecast_wording import Wording, prompt_files
from silab.sittings.forecaster import Forecaster
from silab.sittings.stages import stages_of_cells
from silab.stats.forecasts.calibration import Z_90, Compared
from silab.stats.forecasts.doubt import Calibration, TrackRecord, fit
from silab.stats.paired import Floats

REPLIES_FILE = Path(__file__).parents[1] / "benchmarks" / "forecast_replies.json"
HEADER = "# Written by scripts/fit_calibration.py. docs/forecast.md gives the method, and how well it holds.\n"
OTHERS = "the other banks"
MANY = 8  # conditions

Replies = dict[str, dict[str, list[float]]]  # by a prompt's code and an entry's id


class Prompt(NamedTuple):
    text: str
    asking: Asking


def other_studies(folder: Path) -> Iterator[tuple[str, BankStudy]]:
    """Each with its bank. Studies whose ids begin with the same word are one family, and a copy counts once."""
    table = tables.read_table(folder / "populations.csv")
    about = {row.label(table.require("study")): row for row in table.rows()}
    seen = set()
    for path in sorted(folder.glob("*.csv.gz"), reverse=True):
        toplines = tables.read_table(path, expect=(*REQUIRED, *OPTIONAL))
        for id_, topline in read_toplines(toplines, path.name, []).items():
            if id_.casefold() in seen:
                continue
            seen.add(id_.casefold())
            population, year = (about[id_].label(table.require(name)) or "" for name in ("population", "year"))
            study = BankStudy(
                id=id_,
                population=population,
                date=year,
                family=id_.partition("-")[0],
                questionnaire=topline.questionnaire,
                counts=topline.counts,
            )
            yield path.name.partition(".")[0], study


def prompts_of(bank: StudyBank) -> dict[str, Prompt]:
    """By code. They are those of `silab bank run`."""
    say, prompts = Wording(prompt_files()), {}
    for study in bank.studies:
        forecaster = Forecaster(study.design, stages_of_cells(study.design), say, seed=0)
        for asking in forecaster.askings(study.population, study.date, 0):
            text = whole_prompt(asking.briefing.system, asking.text)
            prompts[code_of(text)] = Prompt(text, asking)
    return prompts


def replies_in(folder: Path) -> Replies:
    """A file is one reply and is named after its code, or it is JSON from codes to replies."""
    texts = {path.stem: read_text(path) for path in folder.glob("*.txt")}
    for path in folder.glob("*.json"):
        texts |= {code: json.dumps(reply) for code, reply in read_json(path).items()}
    entries: dict[str, Any] = {code: entries_in(text)["forecasts"] for code, text in texts.items()}
    return {code: {entry["id"]: entry["numbers"] for entry in listed} for code, listed in entries.items()}


def keep_replies(replies: Replies) -> None:
    lines = [f"{json.dumps(code)}:{json.dumps(reply, separators=(',', ':'))}" for code, reply in replies.items()]
    write_atomic(REPLIES_FILE, "{\n" + ",\n".join(lines).replace(".0,", ",").replace(".0]", "]") + "\n}\n")


def forecasts_from(bank: StudyBank, prompts: Mapping[str, Prompt], replies: Replies) -> BankForecasts:
    responses: list[Response] = []
    for code, (_, asking) in prompts.items():
        assert isinstance(asking.form, Shares)
        entries = [{"id": id_, "numbers": list(map(float, numbers))} for id_, numbers in replies[code].items()]
        stated = read_stated(asking.form, {"forecasts": entries})
        labels = {"part": asking.labels["part"]}
        whole = Response(status="ok", protocol_id=str(asking.labels["protocol_id"]), replicate=0, labels=labels)
        responses += unfolded(whole, asking.form, stated)
    return forecasts_in(responses, bank.questions)


def with_interval(compared: Compared, values: Floats) -> str:
    """Their weighted mean, and its 95% interval over families."""
    totals, weights = compared.resampled(values, np.ones(len(values)))
    low, high = np.quantile(totals / weights, [0.025, 0.975])
    return f"{compared.mean(values):.2%} ({low:.0%} to {high:.0%})"


def report(name: str, record: TrackRecord, predictions: Sequence[Predicted], families: Sequence[int]) -> None:
    print(f"\n{name}")
    for sort, whole, (estimates, sds) in zip(TrackRecord._fields, record, predictions, strict=True):
        chosen = np.isin(whole.study, families)
        compared, predicted = whole.where(chosen), Predicted(estimates[chosen], sds[chosen])
        if not compared.studies:
            continue
        coverage = with_interval(compared, predicted.covers(compared))
        print(f"  {sort}: {compared.studies} families, 90% intervals cover {coverage}")
        if sort == "effects":
            report_effects(compared, predicted)


def report_effects(effects: Compared, predicted: Predicted) -> None:
    clear = abs(predicted.estimate) > Z_90 * predicted.sd
    right = (predicted.estimate * effects.observed > 0).astype(float)
    calibrated, raw, no_effect = (
        math.sqrt(effects.mean((effects.observed - guess) ** 2)) for guess in (predicted.estimate, effects.forecast, 0)
    )
    print(f"    RMSE {calibrated:.2f}; raw {raw:.2f}; no effect {no_effect:.2f}")
    print(f"    {effects.mean(Z_90 * predicted.sd):.1f} points either way")
    print(f"    clear of zero {with_interval(effects, clear.astype(float))}")
    if clear.any():
        print(f"    of those, people's sign {with_interval(effects.where(clear), right[clear])}")


def report_arms(
    bank: StudyBank, archive: Collection[str], forecasts: BankForecasts, calibrate: Callable[[TrackRecord], Calibration]
) -> None:
    """On the studies of many conditions, each with a calibration and an error for arms that were fitted without it."""
    record, arms = record_of(bank, forecasts), list[ArmJudgement]()
    many = [
        pair
        for pair in zip(bank.families, bank.studies, strict=True)
        if pair[1].id in archive and len(pair[1].design.cells) >= MANY
    ]
    for family, study in many:
        calibration = calibrate(record.without([family]))
        calibrated = with_slopes(bank, forecasts, dict.fromkeys(forecasts.stated, calibration.slope))
        errors = fitted_arms(bank.only(lambda other: other is not study), calibrated, calibration)  # noqa: B023
        arms += judged_arms(StudyBank(name="judged", studies=(study,)), calibrated, calibration, errors)
    chance, even, was, weight = np.array(arms, dtype=float).T
    brier, even_brier = (np.average((guess - was) ** 2, weights=weight) for guess in (chance, even))
    print(f"\nAmong the best, in {len(many)} studies: Brier score {brier:.3f}; even chances {even_brier:.3f}")
    for low, high in pairwise((0, 0.1, 0.3, 0.6, 1.01)):
        chosen = (low <= chance) & (chance < high)
        said, came_true = (np.average(values[chosen], weights=weight[chosen]) for values in (chance, was))
        print(f"  {chosen.sum()} chances of {said:.0%} came true {came_true:.0%} of the time")


def main(banks: Path, *, prompts: Path = Path("prompts"), replies: Path | None = None) -> int:
    archive = load_bank(tess.NAME).only(lambda study: not study.not_runnable)
    named = [*((tess.NAME, study) for study in archive.studies), *other_studies(banks)]
    bank = StudyBank(name="all", studies=tuple(study for _, study in named))
    asked, check = prompts_of(bank), load_check()
    check_prompt = whole_prompt(Wording(prompt_files())("system"), check.prompt(after_a_study=False))
    texts = {code: prompt.text for code, prompt in asked.items()} | {code_of(check_prompt): check_prompt}
    known: Replies = read_json(REPLIES_FILE)
    known |= replies_in(replies) if replies else {}
    if unanswered := texts.keys() - known.keys():
        prompts.mkdir(parents=True, exist_ok=True)
        for code in unanswered:
            write_atomic(prompts / f"{code}.txt", texts[code])
        print(f"{len(unanswered)} prompts have no reply. They are in {prompts}.")
        return 3
    forecasts = forecasts_from(bank, asked, known)
    keep_replies({code: known[code] for code in texts})

    check_studies = {experiment.source.study for experiment in check.experiments}
    in_check = [family for family, study in zip(bank.families, bank.studies, strict=True) if study.id in check_studies]

    def fitted(record: TrackRecord) -> Calibration:
        return fit(record.without(in_check))

    def as_forecast(record: TrackRecord) -> Calibration:
        """Widened by the model's own reply to the check, as every forecast is."""
        calibration = fitted(record)
        verdict = judge(check, known[code_of(check_prompt)], calibration)
        return calibration.widened(verdict.effects_widening, verdict.levels_widening)

    record = record_of(bank, forecasts)
    print(judge(check, known[code_of(check_prompt)], fitted(record)))
    predictions = by_doubt(bank, forecasts, as_forecast)
    groups: dict[str, list[int]] = {tess.NAME: [], f"{tess.NAME}, without the check's studies": [], OTHERS: []}
    for family, (name, _) in zip(bank.families, named, strict=True):
        groups.setdefault(name, []).append(family)
        if name != tess.NAME:
            groups[OTHERS].append(family)
        elif family not in in_check:
            groups[f"{tess.NAME}, without the check's studies"].append(family)
    for name, families in groups.items():
        report(name, record, predictions, families)
    unchecked = by_doubt(bank, forecasts, fitted)
    for name in (tess.NAME, OTHERS):
        report(f"{name}, before the check's widening", record, unchecked, groups[name])

    report_arms(bank, {study.id for study in archive.studies}, forecasts, as_forecast)

    calibration = fitted(record)
    calibrated = with_slopes(bank, forecasts, dict.fromkeys(forecasts.stated, calibration.slope))
    shipped = Shipped(
        prompt=Wording(prompt_files()).version,
        credit=tess.source().credit,
        studies=len(bank.studies),
        coverage=record.effects.mean(predictions.effects.covers(record.effects)),
        calibration=calibration,
        arms=fitted_arms(bank, calibrated, calibration),
    )
    rounded = json.loads(shipped.model_dump_json(), parse_float=lambda number: round(float(number), 3))
    write_atomic(SHIPPED_FILE, HEADER + "".join(f"{key}: {json.dumps(value)}\n" for key, value in rounded.items()))
    print(f"\nWrote {SHIPPED_FILE.name}: {rounded['calibration']}")
    return 0


if __name__ == "__main__":
    cyclopts.run(main)
