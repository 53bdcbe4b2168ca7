"""A run as it may leave the machine. The page, the bundle, a comparison and a chat read it only in this form."""

import re
from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from copy import copy
from functools import cached_property
from pathlib import Path

from silab.analyses.base import Case, Summary
from silab.analyses.result import Result
from silab.api.analyze import analyze
from silab.api.run import MOST_CHARTED_TRIALS, MOST_REASONS, Run, opened_case, result_of, summary_of
from silab.base import gate
from silab.base.errors import InputError
from silab.designs.questionnaires import read_design
from silab.display.blocks import Block, Notes
from silab.display.drawing import Figure
from silab.display.runs import run_blocks
from silab.display.views import View
from silab.journal.answers import Answers, Response
from silab.journal.manifest import Manifest
from silab.journal.store import open_journal
from silab.populations.packs import PACK_FILE

NOT_SHOWN = Notes("", ["These results rest on private data, so only `silab analyze` and scores.json give them."])


class Shared:
    """`by` and `human` are as for `silab analyze`."""

    def __init__(self, run: Run, by: str | None = None, human: Path | None = None) -> None:
        self._by, self._human = by, human
        self.run = run
        self.quotes_private = gate.may_quote_private(run.manifest)
        codings = tuple(coding.numbered() if coding.is_private(run.manifest) else coding for coding in run.codings)
        self._renamed = codings != run.codings
        if self._renamed:
            self.run = copy(run)
            self.run.codings = codings

    @cached_property
    def results(self) -> Result | None:
        """None where no analysis says that its results may be shared."""
        summary = self._summary()
        if self._human or gate.is_private(self.run.manifest):
            summary = gate.with_plain_warnings(summary, self._design_text)
        with opened_case(self.run) as case:
            return result_of(self.run, summary).shareable(case)

    def _summary(self) -> Summary:
        if self._renamed:
            with opened_case(self.run, self._by, self._human) as case:
                return summary_of(case)
        if self._by or self._human:
            return analyze([self.run.path], by=self._by, human=self._human)[0].summary
        return self.run.summary

    def without_values(self, error: InputError) -> InputError:
        """An error about people's file, quoting only what the design has too."""
        return InputError(gate.without_quotes(str(error), self._design_text))

    @cached_property
    def _design_text(self) -> str:
        with open_journal(self.run.path) as journal:
            content = journal.content()
            return "\n".join(text for folder in gate.DESIGN_FOLDERS for text in content.get(folder, {}).values())

    @cached_property
    def manifest(self) -> Manifest:
        manifest = self.run.manifest
        if not self.quotes_private:
            return manifest
        spec = manifest.spec
        if spec.where:
            with opened_case(self.run) as case:
                if len(case.panel.members) < gate.FEWEST_SHOWN:
                    spec = spec.model_copy(update={"where": (gate.WITHHELD,)})
        return manifest.model_copy(update={"spec": spec, "stopped": manifest.stopped and gate.STOP_WITHHELD})

    def reasons(self, most: int) -> list[tuple[str, str, int]]:
        """The commonest reasons for an unusable answer, each with its status and count."""
        with open_journal(self.run.path) as journal:
            reasons = journal.reasons(most)
        if not self.quotes_private:
            return reasons
        counts: Counter[tuple[str, str]] = Counter()
        for status, reason, count in reasons:
            counts[status, gate.shared_reason(status, reason) or ""] += count
        return [(status, reason, count) for (status, reason), count in counts.most_common()]

    def blocks(self, most_reasons: int = MOST_REASONS, *, all: bool = True) -> list[Block]:
        """The short answer, and by default every table after it."""
        results = self.results.blocks(all=all) if self.results else [NOT_SHOWN]
        return run_blocks(self.manifest, results, self.run.statuses, self.reasons(most_reasons), all=all)

    def view(self, case: Case) -> View:
        return self.results.view(case) if self.results else View()

    def headline(self) -> Figure | None:
        if self.manifest.trials > MOST_CHARTED_TRIALS:
            return None
        with opened_case(self.run) as case:
            return next(iter(self.view(case).figures), None)

    def answers(self, case: Case) -> Answers:
        if not self.results:
            return Answers()
        if not gate.is_private(self.run.manifest):
            return case.answers
        aliases = _aliases(case.panel.pack.ids) if case.panel.files and not case.manifest.generated else {}

        def shared(response: Response) -> Response:
            if self.quotes_private:
                response = Response(**gate.shared_row(response._asdict()))
            if response.persona_id not in aliases:
                return response
            alias = aliases[response.persona_id]
            subject = response.subject_id.replace(response.persona_id, alias)
            return response._replace(persona_id=alias, subject_id=subject)

        return case.answers.map(shared)

    def content(self, case: Case) -> Iterator[tuple[str, str]]:
        """Each file of the run's own copy, by its path."""
        with open_journal(self.run.path) as journal:
            for folder, files in journal.content().items():
                if gate.is_shared(folder, self.run.manifest):
                    yield from ((f"{folder}/{name}", text) for name, text in files.items())
        if case.evidence.respondents and not case.manifest.generated:
            yield f"pack/{PACK_FILE}", case.panel.files[PACK_FILE]  # its items are the survey's questions


def shared_people(design: Path | Mapping[str, object], human: Path, by: str | None) -> Result:
    """People's answers alone, with no rare group, and no message that quotes what only their file says."""
    from silab.analyses.experiment import OF_ANSWERS

    loaded = read_design(design).settled()
    public = "\n".join(text for files in loaded.content().values() for text in files.values())
    case = Case.of_people(loaded.design(), human, by)
    try:
        summary = Result.of(OF_ANSWERS, case).json()
    except InputError as error:
        raise InputError(gate.without_quotes(str(error), public)) from None
    result = Result.reopen(OF_ANSWERS, gate.with_plain_warnings(summary, public)).shareable(case)
    assert result
    return result


def _aliases(ids: Sequence[str]) -> dict[str, str]:
    """Numbers for a pack's ids, which may be names. A pack that silab has numbered needs none."""
    prefix = ids[0].rstrip("0123456789")
    if all(re.fullmatch(rf"{re.escape(prefix)}0*{number}", id_) for number, id_ in enumerate(ids, start=1)):
        return {}
    digits = len(str(len(ids)))
    return {id_: f"respondent_{number:0{digits}}" for number, id_ in enumerate(ids, start=1)}
