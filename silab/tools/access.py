"""What a caller may reach: the server's own limits, narrowed by a trial's grant."""

from collections.abc import Collection, Iterable, Mapping, Sequence
from dataclasses import dataclass, replace

from silab.base.errors import InputError, unknown
from silab.base.files import Record, validate
from silab.journal.records import Grant
from silab.populations.packs import Pack, Scope
from silab.prompts.rules import Rulebook

TRIAL_KEY = "silab/trial"  # in a request's `_meta`, which a model can neither read nor write


class TrialMeta(Record):
    """Sent with every call of a trial, so that the server keeps no state and the limits hold after a resume."""

    grant: Grant
    served: tuple[str, ...] = ()  # the modules that the trial has had so far


def trial_in(meta: Mapping[str, object] | None) -> TrialMeta | None:
    return validate(TrialMeta, meta[TRIAL_KEY], TRIAL_KEY) if meta and TRIAL_KEY in meta else None


def _among(names: tuple[str, ...], allowed: tuple[str, ...]) -> tuple[str, ...]:
    return names if names == allowed else tuple(filter(set(allowed).__contains__, names))


@dataclass(frozen=True)
class Access:
    persona_ids: Collection[str]
    fields: Scope
    skills: tuple[str, ...]
    blind: bool  # the caller is a subject
    rulebook: Rulebook  # words the refusals
    trial: TrialMeta | None = None

    @property
    def most_modules(self) -> int | None:
        return self.trial.grant.most_modules if self.trial else None

    def under(self, meta: Mapping[str, object] | None) -> "Access":
        """This access, cut down to the grant in a request's `_meta`, if it has one."""
        if (trial := trial_in(meta)) is None:
            return self
        grant = trial.grant
        fields = {module: _among(names, self.fields.get(module, ())) for module, names in grant.fields.items()}
        persona_ids = [grant.persona_id] if grant.persona_id in self.persona_ids else []
        return replace(
            self,
            persona_ids=persona_ids,
            fields={module: names for module, names in fields.items() if names},
            skills=tuple(skill for skill in grant.skills if skill in self.skills),
            blind=True,
            trial=trial,
        )

    def check_persona(self, persona_id: str) -> None:
        if persona_id in self.persona_ids:
            return
        if not self.blind:
            raise unknown("persona", persona_id, self.persona_ids)
        # The same words whether or not the id exists.
        phrase = "not_yours" if len(self.persona_ids) == 1 else "not_yours_unnamed"
        raise InputError(self.rulebook.phrase(phrase, own=next(iter(self.persona_ids), "")))

    def scope(self, modules: Iterable[str]) -> Scope:
        """The fields of these modules. One module out of reach refuses them all."""
        wanted = dict.fromkeys(modules)
        if not wanted:
            raise InputError(self.rulebook.phrase("no_module", valid=", ".join(self.fields)))
        for module in wanted:
            if module not in self.fields:
                raise self.rulebook.unknown("module", module, self.fields)
        served = self.trial.served if self.trial else ()
        if self.most_modules is not None and len({*served, *wanted}) > self.most_modules:
            used = ", ".join(served) or self.rulebook.phrase("none")
            raise InputError(self.rulebook.phrase("too_many_modules", most=self.most_modules, used=used))
        return {module: self.fields[module] for module in wanted}


def access_to(
    pack: Pack, rulebook: Rulebook, *, blind: bool, modules: Sequence[str] | None = None, persona_id: str | None = None
) -> Access:
    """All of a pack, or only some modules or one persona of it."""
    whole = Access(dict.fromkeys(pack.ids), pack.info.modules, tuple(rulebook.skills), blind=False, rulebook=rulebook)
    if persona_id is not None:
        whole.check_persona(persona_id)
    return Access(
        persona_ids=whole.persona_ids if persona_id is None else [persona_id],
        fields=whole.fields if modules is None else whole.scope(modules),
        skills=whole.skills,
        blind=blind,
        rulebook=rulebook,
    )
