"""From export rows to scores: the one path for a run's `scores.json` and for `silab score`."""

from array import array
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Mapping

from silab.analyses.fidelity.results import Scores
from silab.analyses.fidelity.robustness import Robustness
from silab.analyses.fidelity.tally import BLANK, STATUSES, ProtocolTally
from silab.base.errors import InputError, unknown
from silab.journal.answers import Response
from silab.journal.records import LEAST_USABLE_SHARE
from silab.scoring.assessment import assess_samples
from silab.scoring.protocol import Protocol

FORMAT = 1
SETTINGS = ("model", "strategy", "elicit", "pack")
BUCKETS = 256


class SuiteTally:
    """Rows from one model under one strategy."""

    def __init__(self, responses: Iterable[Response], protocols: Mapping[str, Protocol]) -> None:
        self.tallies: dict[str, ProtocolTally] = {}
        self.robustness = Robustness()
        self._settings: dict[str, str] = {}
        self._generated = False
        self._variants = 0
        # Hashes in buckets, because a set of the ids would take more memory than all else here.
        self._trials: defaultdict[int, array[int]] = defaultdict(lambda: array("q"))
        for response in responses:
            try:
                self._add(response, protocols)
            except InputError as error:
                if not response.line:
                    raise
                raise InputError(f"{response.line}: {error}") from None
        if repeats := sum(len(hashes) - len(set(hashes)) for hashes in self._trials.values()):
            raise InputError(
                f"Rows that repeat an earlier trial_id: {repeats:,}. Remove them, so that each counts once."
            )
        for tally in self.tallies.values():
            tally.finish()

    def _add(self, response: Response, protocols: Mapping[str, Protocol]) -> None:
        for setting in SETTINGS:
            value = getattr(response, setting)
            if value and (first := self._settings.setdefault(setting, value)) != value:
                raise InputError(
                    f"the {setting} changes from {first!r:.80} to {value!r:.80}. "
                    f"A score is for one population, so put each {setting} in a file of its own."
                )
        self._generated |= response.generated
        if trial := response.trial_id:
            self._trials[hash(trial) % BUCKETS].append(hash(trial))
        name = str(response.protocol_id)
        if name not in protocols:
            raise unknown("protocol", name, protocols)
        self.robustness.add(response, protocols[name])
        if response.variant:
            self._variants += 1
            return
        if name not in self.tallies:
            self.tallies[name] = ProtocolTally(protocols[name])
        self.tallies[name].add(response)

    def provenance(self) -> dict[str, str | int | None]:
        samples = (sample for tally in self.tallies.values() for sample in tally.samples.values())
        personas = {persona for sample in samples for persona in sample.personas if persona}
        settings = {setting: self._settings.get(setting) for setting in SETTINGS}
        return {**settings, "generated": self._generated, "personas": len(personas)}

    def warnings(self) -> Iterator[str]:
        plays_personas = self._settings.get("strategy") != "none" and self._settings.get("elicit") != "forecast"
        if self._generated and plays_personas:
            yield "The personas are generated, not real respondents."
        samples = (sample for tally in self.tallies.values() for sample in tally.samples.values())
        groups = (list(filter(None, sample.personas)) for sample in samples)
        if played := next((group for group in groups if len(set(group)) < len(group)), None):
            counts = f"{len(played):,} subjects share {len(set(played)):,} distinct personas"
            yield f"Personas repeat within a condition: {counts}."
        if self._variants:
            yield f"Rows with a variant (another wording) are not part of the score: {self._variants:,} were left out."


def score_answers(responses: Iterable[Response], protocols: Mapping[str, Protocol]) -> Scores:
    """`assess_suite` over export rows, with `answers` beside each score and the rows' `provenance`.

    The result depends only on which rows there are, so a run and its export give the same.
    """
    tallied = SuiteTally(responses, protocols)
    tallies = [tally for _, tally in sorted(tallied.tallies.items())]
    assessed = assess_samples([(tally.protocol, tally.samples) for tally in tallies])
    suite, robustness = assessed["suite"], tallied.robustness.figures(tallied.tallies)
    scores: Scores = {
        "format": FORMAT,
        "protocols": [
            {**score, "answers": _counts(tally.answers), "warnings": [*score["warnings"], *tally.warnings()]}
            for score, tally in zip(assessed["protocols"], tallies, strict=True)
        ],
        "suite": {
            **suite,
            "answers": _counts(sum((tally.answers for tally in tallies), Counter())),
            "warnings": [*suite["warnings"], *tallied.warnings()],
        },
        "provenance": tallied.provenance(),
    }
    return {**scores, "robustness": robustness} if robustness else scores


def mostly_usable(scores: Scores) -> bool:
    """Whether 90% of the answers were usable. Excluded and blank ones are no failure of the model's."""
    answers = scores["suite"]["answers"]
    asked = answers["total"] - answers["excluded"] - answers[BLANK]
    return answers["ok"] >= max(1, LEAST_USABLE_SHARE * asked)


def _counts(answers: Counter[str]) -> dict[str, int]:
    return {"total": answers.total(), **{status: answers[status] for status in (*STATUSES, BLANK)}}
