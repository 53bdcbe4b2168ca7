"""An audit: subjects go through protocols, and are scored against people."""

import json
from collections import Counter
from collections.abc import Container, Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from functools import lru_cache, partial
from pathlib import Path
from typing import Annotated, Self

from silab.analyses.base import Analyses
from silab.analyses.fidelity.blocks import score_line
from silab.analyses.fidelity.scores import score_answers
from silab.base.errors import InputError
from silab.base.marks import Count, InChat, Names
from silab.designs.flows.walker import Subject
from silab.designs.protocols import CONDITION, VARIANTS, design_of, protocol_index, select_protocols
from silab.designs.scenarios import Scenario
from silab.evidence.base import Evidence
from silab.journal.answers import Answers
from silab.journal.records import Content, Labels, RunSpec, Trial
from silab.prompts.rules import STRATEGIES
from silab.recipes.base import Recipe
from silab.recipes.forecasting import FORECAST, forecast_job, forecasters, forecasting, has_earlier_prompt
from silab.recipes.job import Job, Settings
from silab.recipes.options import Finder, PackOptions, Several, listed, with_few_repeats
from silab.scoring.protocol import Protocol
from silab.sittings.base import Sitting
from silab.sittings.briefing import brief
from silab.sittings.forecast_wording import Wording
from silab.sittings.forecaster import Once
from silab.sittings.prose import Prose
from silab.sittings.stages import stages_of_cells

DEFAULT_N = 100
LOCAL_N = 4
FORECAST_REPEATS = 3


def _the_one(strategies: Sequence[str]) -> str:
    if len(strategies) > 1:
        raise InputError("An audit takes one strategy. Start a run for each.")
    return strategies[0]


def _without_setting(protocol: Protocol) -> Protocol:
    kept = protocol.copy()
    kept.pop("setting", None)
    return kept


@dataclass(frozen=True, kw_only=True)
class AuditOptions(PackOptions):
    """Run subjects through classic experiments, and score them against people.

    Parameters
    ----------
    protocols
        Ids, paths to your own protocol files, or all. Default: the 17 core protocols.
    n
        Subjects in each condition. Default: 100, or 4 for local/ and for probabilities with no personas.
        With --elicit forecast it is the number of repeats, by default 3.
    strategy
        How a subject learns who it is: none, demographics, baseline_static, rules_only, rules_skills or full_framework.
    robustness
        Also run two paraphrases and a disguised version of each protocol.
    """

    protocols: Annotated[Several[str | Path], InChat(Names, [])] = ()
    n: Annotated[Count, InChat(Count)] = None
    strategy: Annotated[str, InChat(Names, [], "strategies", _the_one)] = "demographics"
    robustness: Annotated[bool, InChat(bool, False)] = False

    def in_study(self, scenario: Scenario, find: Finder) -> Self:
        ids = {*protocol_index(), "all"} if self.protocols else ()
        found = [name if name in ids else find(name) for name in self.protocols]
        return replace(super().in_study(scenario, find), protocols=found)

    def job(self, settings: Settings) -> Job:
        names = listed(self.protocols)
        chosen = {protocol["protocol_id"]: protocol for protocol in select_protocols(names)}
        own = {
            f"protocols/{select_protocols([name])[0]['protocol_id']}.json": Path(name).name
            for name in names
            if name not in chosen and Path(name).is_file()
        }
        if settings.elicit != FORECAST:  # no subject reads a setting, so it must not make runs differ
            chosen = {name: _without_setting(protocol) for name, protocol in chosen.items()}
        content = {"protocols": {f"{name}.json": json.dumps(protocol) for name, protocol in chosen.items()}}
        params: dict[str, object] = {"protocols": sorted(chosen), "robustness": self.robustness}
        if settings.elicit == FORECAST:
            if self.pack or self.where or self.strategy not in ("none", AuditOptions.strategy):
                raise InputError("A forecaster plays no persona. Leave out --pack, --where and --strategy.")
            repeats = FORECAST_REPEATS if self.n is None else self.n
            params |= {"as_of": self.as_of} if self.as_of else {}
            return forecast_job(
                "audit", forecasting(settings), settings.seed, repeats, params, content, own, self.language
            )
        n = self.n if self.n is not None else LOCAL_N if settings.sampling().provider == "local" else DEFAULT_N
        job = self.pack_job("audit", settings, [self.strategy], n, params, content, own)
        return job if self.n is not None else with_few_repeats(job, cells=1)


class Audit(Recipe):
    @staticmethod
    def analyses() -> Analyses:
        from silab.analyses.fidelity import analysis

        return [analysis.Fidelity()]

    def __init__(self, spec: RunSpec, content: Content) -> None:
        super().__init__(spec, content)
        if spec.n < 2:
            raise InputError("--n must be at least 2, since a spread needs two answers.")
        protocols = {name: json.loads(content["protocols"][f"{name}.json"]) for name in spec.params["protocols"]}
        variants = (None, *VARIANTS) if spec.params["robustness"] else (None,)
        self.evidence = Evidence(published=protocols)
        self.designs = [design_of(protocol, variant) for variant in variants for protocol in protocols.values()]
        self.keeps_plan = has_earlier_prompt(spec)
        asks_forecaster = spec.sampling.elicit == FORECAST and not self.keeps_plan
        self._forecasters = forecasters(spec, content, self.designs, stages_of_cells) if asks_forecaster else []
        for design, forecaster in zip(self.designs, self._forecasters, strict=False):
            if forecaster.left_out:
                raise InputError(f"--elicit forecast cannot answer {design.id}. Use --elicit sample.")
        self.require_elicitable({str(design.id): ask.form() for design in self.designs for ask in design.asks})

    @property
    def size(self) -> int:
        if self._forecasters:
            return self.spec.n * sum(len(forecaster.parts) for forecaster in self._forecasters)
        return self.spec.n * sum(len(design.asks) for design in self.designs)

    @property
    def _goes_by_protocol(self) -> bool:
        """A local run is slow enough to watch. A whole persona is too long to read again for each protocol."""
        is_local = self.spec.sampling.provider == "local" and not self._forecasters
        return is_local and STRATEGIES[self.spec.strategies[0]].shows != "everything"

    def in_asking_order(self, pending: Iterable[Trial]) -> Iterable[Trial]:
        if not self._goes_by_protocol:
            return pending
        order: list[object] = [(design.id, design.variant) for design in self.designs]
        return sorted(pending, key=lambda trial: order.index((trial.labels["protocol_id"], trial.labels["variant"])))

    def interim(self, answers: Answers, shown: Container[str]) -> Iterator[tuple[str, str]]:
        if not self._goes_by_protocol or len(self.designs) == 1:
            return
        scored = [answer for answer in answers if not answer.variant and answer.status != "error"]
        ended = Counter(answer.protocol_id for answer in scored)
        for design in self.designs:
            name = str(design.id)
            if design.variant or name in shown or ended[name] < self.spec.n * len(design.asks):
                continue
            own = [answer for answer in scored if answer.protocol_id == name]
            for score in score_answers(own, self.evidence.published)["protocols"]:
                yield name, score_line(score)

    def notes(self) -> list[str]:
        notes = []  # the scores themselves say if personas repeat
        if self.spec.n % 2 and self.spec.sampling.elicit != FORECAST:
            notes.append("n is odd, so the order of options is not fully balanced.")
        varied = {design.id for design in self.designs if design.variant and design.asks}
        if self.spec.params["robustness"] and (
            plain := [protocol_id for protocol_id in self.evidence.published if protocol_id not in varied]
        ):
            notes.append(f"No paraphrase or disguise exists for: {', '.join(plain)}.")
        return notes

    def language_warnings(self) -> list[str]:
        english = [] if self.language.is_english else sorted(self.evidence.published.keys() & protocol_index())
        said = f"--language does not translate protocols, and these bundled ones are in English: {', '.join(english)}."
        warnings = super().language_warnings()
        return [*warnings, said] if english else warnings

    def sittings(self) -> Iterator[Sitting]:
        if not self._forecasters:
            return self._walks()
        people, date = Wording(self.content[FORECAST])("subjects"), self.spec.params.get("as_of")
        return (
            Once(asked.askings(people, date, repeat)) for repeat in range(self.spec.n) for asked in self._forecasters
        )

    def _walks(self) -> Iterator[Prose]:
        """One persona goes through every condition, each from a fresh context. They go together to share a cache."""
        (strategy,) = self.spec.strategies
        routes = [(design, cell, design.route(cell)) for design in self.designs for cell in design.cells]
        briefing_of = lru_cache(maxsize=256)(partial(brief, self.rulebook, self.panel, strategy, all_skills=True))
        for position in range(self.spec.n):
            persona_id, replicate = None, position
            if strategy != "none":
                replicate, place = divmod(position, len(self.panel.members))
                persona_id = self.panel.members[place].persona_id
            briefing = briefing_of(persona_id)
            for design, cell, route in routes:
                condition = cell[CONDITION]
                labels: Labels = {
                    "subject_id": f"s{position + 1:04}",
                    "persona_id": persona_id,
                    "protocol_id": design.id,
                    "question_id": None,
                    "condition_id": condition,
                    "variant": design.variant,
                    "strategy": strategy,
                    "replicate": replicate,
                }
                subject = Subject(self.spec.seed, position, cell, turn=position, group=(design.id, condition))
                yield Prose(design.pages, route, subject, labels, briefing)
