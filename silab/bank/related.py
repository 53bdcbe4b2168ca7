"""Earlier results that a forecaster may see beside a question. That question's own are never among them."""

from collections.abc import Mapping
from functools import cache

from silab.base.errors import InputError
from silab.base.seeds import digest
from silab.designs.measures import EVERYONE
from silab.designs.model import Design, joined
from silab.evidence.bank import BankStudy, StudyBank
from silab.evidence.likeness import SAME, Likeness
from silab.languages.folders import load_language
from silab.languages.locales import ENGLISH
from silab.prompts.rules import fill
from silab.questions.forms import number_text
from silab.questions.question import Question

WORDING_FILE = "rules/forecast/related.yaml"
MOST_RELATED = 5


class Related:
    def __init__(self, bank: StudyBank) -> None:
        self._says = cache(lambda code: load_language(code).phrases(WORDING_FILE))
        self.version = digest(MOST_RELATED, self._says(ENGLISH))[:8]
        self._results = [
            (study, ask.question)
            for study in bank.studies
            for ask in study.design.asks
            if ask.question.choices and not ask.question.several and EVERYONE in study.counts.get(ask.question.id, ())
        ]
        if not self._results:
            raise InputError(f"--related shows the results of plain surveys, and the bank {bank.name} has none.")
        self._likeness = Likeness([question.text for _, question in self._results])

    def shown(self, design: Design, population: str) -> dict[str, str]:
        """By question id. Results of the same population come first."""
        say = self._says(design.language)
        return {ask.question.id: self._beside(say, ask.question.text, population) for ask in design.asks}

    def _beside(self, say: Mapping[str, str], text: str, population: str) -> str:
        alike = self._likeness.to(text)
        ranked = sorted(
            (place for place, likeness in enumerate(alike) if likeness < SAME and self._results[place][1].text != text),
            key=lambda place: (self._results[place][0].population.casefold() != population.casefold(), -alike[place]),
        )
        results = joined(*(self._result(say, *self._results[place]) for place in ranked[:MOST_RELATED]))
        return results and fill(say["heading"], results=results)

    def _result(self, say: Mapping[str, str], study: BankStudy, question: Question) -> str:
        counts = study.counts[question.id][EVERYONE]
        keys = {number_text(value): option for option, value in question.choices.items()}
        shares = (
            fill(
                say["share"],
                option=keys.get(key, key),
                percent=round(100 * counts.get(key, 0) / sum(counts.values())),
            )
            for key in {**keys, **counts}
        )
        return fill(say["result"], population=study.population, question=question.text, shares="\n".join(shares))
