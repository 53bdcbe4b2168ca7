"""A forecast: a model sees all of a design's conditions together, and states what people will say in each."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from datetime import date
from difflib import get_close_matches
from pathlib import Path
from typing import Annotated

from cyclopts import Parameter
from pydantic import PositiveInt

from silab.bank.basis import basis_for, find_pasts
from silab.bank.store import Checked, Forecaster, load_bank
from silab.base.errors import InputError
from silab.base.marks import A_DESIGN, Count, InChat, Phrase, Phrases, Word
from silab.base.paths import user_path
from silab.base.seeds import digest
from silab.designs.flows.design import FlowDesign
from silab.designs.questionnaires import DesignFlags, read_design, stored_design
from silab.evidence.base import Evidence
from silab.evidence.basis import BASIS_FILE, Basis
from silab.journal.records import Content, RunSpec, Sampling
from silab.languages.folders import load_language
from silab.languages.language import Language
from silab.languages.locales import name_of
from silab.populations.packs import BUNDLED_PACK, Member, Pack, load_pack
from silab.populations.selection import groups_by, has_field, select
from silab.recipes.bank import checked_in
from silab.recipes.base import Recipe
from silab.recipes.forecasting import (
    FORECAST,
    RELATED,
    REPEATS,
    forecast_job,
    forecasters,
    forecasting,
    prompt_version,
    related_content,
    related_in,
)
from silab.recipes.job import Job, Settings
from silab.recipes.options import FromPack, Several, listed
from silab.sittings.forecaster import Once, Wording, prompt_files

MOST_GROUPS = 30
MOST_WORDS = 4000  # characters that describe a population or a group


@dataclass(frozen=True, kw_only=True)
class ForecastOptions(FromPack, DesignFlags):
    """Forecast what people will say in your study, with an interval checked against real experiments.

    Parameters
    ----------
    population
        Who will answer, in words. Default: adults in the United States, or adults who speak the design's language.
    pack
        A folder of personas, whose make-up describes who will answer.
    by
        Also give the levels of these groups: each in words, or a field of the pack such as party.
    as_of
        When they will answer. Default: this year.
    bank
        The bank on which the model was calibrated. Default: one of this population, or else tess.
    calibration
        The folder of a `silab bank run`, to use in place of the stored calibration.
    related
        Show the model what people in --bank answered to other questions.
    repeats
        How often the model is asked, with the conditions in a new order.
    """

    takes_owners_pack = False

    design: Annotated[str | Path | Mapping[str, object], Parameter(parse=False), A_DESIGN] = ""
    population: Annotated[str | None, InChat(Phrase)] = None
    by: Annotated[Several[str], InChat(Phrases, [])] = ()
    as_of: Annotated[str | None, InChat(Word)] = None
    bank: Annotated[str | None, InChat(Word)] = None
    calibration: str | Path | None = None
    related: bool = False
    repeats: Annotated[PositiveInt, InChat(Count, name="n")] = REPEATS

    def job(self, settings: Settings) -> Job:
        return self.job_for(forecasting(settings), settings.seed)

    def job_for(self, sampling: Sampling, seed: int) -> Job:
        loaded = read_design(self.design, self).whole()
        design = loaded.design()
        population, groups = self._people(load_language(design.language))
        if isinstance(design, FlowDesign) and design.conjoint and not design.without_tasks().asks:
            raise InputError(
                "A conjoint cannot be forecast: its profiles are drawn afresh for each person, and no bank has checked"
                " such a forecast. Use `silab pilot`, which gives its AMCEs."
            )
        if self.related and not self.bank:
            raise InputError("--related shows results from a bank of your own. Name it with --bank.")
        related = related_in(load_bank(self.bank), sampling) if self.related and self.bank else None
        whose = Forecaster.of(sampling, prompt_version(related))
        named = _checked_in(user_path(self.calibration), whose, self.bank) if self.calibration else self.bank
        pasts = find_pasts(whose, named, population)
        basis = basis_for(design, population, pasts, may_borrow=sampling.elicit == FORECAST)
        shown = [related.shown(design, population)] if related else []
        content = {
            **loaded.content(),
            "calibration": {BASIS_FILE: basis.model_dump_json()},
            **related_content(shown),
        }
        # A new calibration starts a new run, since a stored forecast may have been registered.
        rests_on = {"calibration": [checked.stated for _, checked in pasts if checked], RELATED: shown}
        own = {"questions": loaded.origin, **{name: digest(parts)[:8] for name, parts in rests_on.items() if parts}}
        as_of = self.as_of or str(date.today().year)
        params = {"population": population, "groups": groups, "as_of": as_of, "prompt": whose.prompt}
        job = forecast_job(FORECAST, sampling, seed, self.repeats, params, content, own, design.language)
        return replace(job, began_earlier=loaded.was_stored_as)

    def _people(self, language: Language) -> tuple[str, list[str]]:
        """The population and its groups, in words."""
        say = Wording(prompt_files(language))
        usual = self.by and not self.population and (language.is_english or self._source != BUNDLED_PACK)
        pack = self.personas() if self.pack or self.where or usual else None
        if pack and pack.info.is_american and not language.is_english and not self.population:
            raise InputError(
                f"The pack {pack.info.name} is American, and the design is in {name_of(language.code)}. Give a --pack"
                " of your own people, or say with --population who these are."
            )
        members = select(pack, listed(self.where)) if pack else []
        if pack and not members:
            raise InputError(f"No persona in pack {pack.info.name} meets {' and '.join(listed(self.where))}.")
        population = (self.population or "").strip() or say("everyone")
        if pack and (self.pack or self.where):
            # Only the bundled pack is known to be American.
            named = [population] if self.population or self._source == BUNDLED_PACK else []
            population = ": ".join([*named, say("pack", margins=_margins(pack, members))])
        groups = [group for name in listed(self.by) for group in _groups(name, pack, members)]
        if len(groups) > MOST_GROUPS or max(map(len, [population, *groups])) > MOST_WORDS:
            raise InputError(
                f"Give at most {MOST_GROUPS} groups, and describe people in at most {MOST_WORDS:,} characters."
            )
        return population, list(dict.fromkeys(groups))


def _shares(pack: Pack, members: Sequence[Member], field: str) -> dict[str, float]:
    chosen = {member.persona_id: member.weight for member in members}
    totals: dict[str, float] = {}
    for id_, group in groups_by(pack, field).items():
        if chosen.get(id_):
            totals[group] = totals.get(group, 0) + chosen[id_]
    return {group: weight / sum(totals.values()) for group, weight in totals.items()}


def _margins(pack: Pack, members: Sequence[Member]) -> str:
    margins = {
        trait: _shares(pack, members, trait) for trait in dict.fromkeys(t for one in members for t in one.traits)
    }
    described = [
        f"{trait.replace('_', ' ')} ({', '.join(f'{group} {share:.0%}' for group, share in shares.items())})"
        for trait, shares in margins.items()
        if len(shares) <= MOST_GROUPS
    ]
    if not described:
        raise InputError(f"Pack {pack.info.name} has no traits to describe its people by. Use --population.")
    return "; ".join(described)


def _groups(name: str, pack: Pack | None, members: Sequence[Member]) -> list[str]:
    if pack and has_field(pack, name):
        return [f"{name}: {group}" for group in _shares(pack, members, name)]
    fields = {trait for member in (pack or load_pack(BUNDLED_PACK)).members.values() for trait in member.traits}
    if alike := get_close_matches(name.lower(), fields, cutoff=0.85):
        raise InputError(
            f"--by {name} looks like the field {alike[0]}. Spell it so and give the --pack that has it, or describe"
            ' each group in words, as in --by "Democrats" "Republicans".'
        )
    return [name.strip()] if name.strip() else []


def _checked_in(folder: Path, whose: Forecaster, bank: str | None) -> Checked:
    checked = checked_in(folder)
    theirs = checked.forecaster.model_dump()
    if differing := [f"{name} {theirs[name]}" for name, value in whose if theirs[name] != value]:
        raise InputError(
            f"{folder} calibrates {' and '.join(differing)}, which is not this forecast's. A calibration holds only for"
            " its own model, settings and prompt. Use those, or run `silab bank run` again."
        )
    if bank and bank.lower() != checked.bank.name:
        raise InputError(f"{folder} is a run of the bank {checked.bank.name}, not {bank}. Leave out --bank.")
    return checked


class Forecast(Recipe):
    analyses = (FORECAST,)

    def __init__(self, spec: RunSpec, content: Content) -> None:
        super().__init__(spec, content)
        self.designs = [stored_design(content)]
        self.evidence = Evidence(basis=Basis.model_validate_json(content["calibration"][BASIS_FILE]))
        (self._forecaster,) = forecasters(spec, content, self.designs)
        if not self._forecaster.parts:
            raise InputError(
                "No question of this design has a distribution to forecast. Use `silab survey --questions`."
            )

    @property
    def size(self) -> int:
        return self.spec.n * len(self._forecaster.parts) * (1 + len(self.spec.params["groups"]))

    def notes(self) -> list[str]:
        left_out = self._forecaster.left_out
        skipped = [f"These have no distribution that this model can state, and are left out: {', '.join(left_out)}."]
        return [*self.designs[0].notes, *skipped * bool(left_out)]

    def language_warnings(self) -> list[str]:
        population, found = self.spec.params["population"], super().language_warnings()
        if not self.language.is_english and population == Wording(self.content[FORECAST])("everyone"):
            found.append(f"The people are taken to be {population!r}, of no one country. Name yours with --population.")
        return found

    def sittings(self) -> Iterator[Once]:
        say, params = Wording(self.content[FORECAST]), self.spec.params
        for repeat in range(self.spec.n):
            for group in (None, *params["groups"]):
                who = say("group", population=params["population"], group=group) if group else params["population"]
                yield self._forecaster.sitting(who, params["as_of"], repeat, group=group)
