"""All of a language's wording, rendered for someone to review. Capitals in angle quotes stand for a study's text."""

from collections.abc import Iterator

from silab.designs.questionnaires import Questionnaire
from silab.languages.folders import placeholders
from silab.languages.language import Language
from silab.prompts.rules import STRATEGIES, Rulebook, fill
from silab.questions.forms import Answer, Choice, Fields, MultiChoice, Number, Text
from silab.sittings.forecast_wording import Wording, prompt_files
from silab.sittings.forecaster import Forecaster
from silab.sittings.stages import stages_of_cells

DATE = "2024-03-15"

_COUNTS = ("min", "max", "least", "most", "count", "total", "percent", "id", "target")
_FORMS: dict[str, Answer] = {
    "one option": Choice(options=("A", "B")),
    "several options": MultiChoice(options=("A", "B")),
    "a number": Number(),
    "a number with a minimum": Number(min=0.5),
    "a whole number with a maximum": Number(max=10, whole=True),
    "a number in a range": Number(min=0, max=1, grid=(0, 0.5, 1)),
    "free text": Text(),
    "fields": Fields(fields={"A": Text(), "B": Text()}),
}


def _stand_in(name: str) -> str:
    return "3" if name in _COUNTS else f"\u2039{name.upper()}\u203a"


def samples(language: Language) -> Iterator[tuple[str, str]]:
    """Titles and texts: whole prompts as a run builds them, and then each phrase alone."""
    yield from _subjects(Rulebook.of(language, DATE))
    yield from _forecasts(Wording(prompt_files(language), language))
    for path in filter(lambda path: path.endswith(".yaml"), language.files):
        for name, phrase in language.phrases(path).items():
            yield (
                f"{path}: {name}",
                fill(phrase, **{placeholder: _stand_in(placeholder) for placeholder in placeholders(phrase)}),
            )


def _subjects(rulebook: Rulebook) -> Iterator[tuple[str, str]]:
    persona = {module: {_stand_in("field"): _stand_in("value")} for module in ("demographics", "health")}
    for strategy in STRATEGIES:
        yield f"The rule of {strategy}, with --as-of", rulebook.system(strategy, "p_001", persona)
    for name, form in _FORMS.items():
        yield f"A question: {name}", rulebook.prompt(_stand_in("question"), form)
    for population in (False, True):
        text = rulebook.prompt(
            _stand_in("question"), _FORMS["a number in a range"], "distribution", population=population
        )
        yield f"A distribution, with {'no' if population else 'a'} persona", text
    for name, skill in rulebook.skills.items():
        yield f"The skill {name}", f"{skill.when}\n{rulebook.skill(name, list(persona), 2)[0]}"


def _forecasts(say: Wording) -> Iterator[tuple[str, str]]:
    forms: list[dict[str, object]] = [
        {"scale": ["A", "B"]},
        {"several": ["A", "B"]},
        {"several": ["A", "B"], "correct": ["A"]},
        {"number": {"min": 0, "max": 2, "whole": True}},
        {"number": {"min": 0}},
    ]
    questions = [{"id": f"q{at}", "text": _stand_in("question"), **form} for at, form in enumerate(forms)]
    varied = {"id": "q", "text": f"{_stand_in('question')} {{f}}", "options": ["A", "B"]}
    designs = {
        "A forecast of a survey": {"vignette": _stand_in("text"), "questions": questions},
        "A forecast of an experiment": {"factors": {"f": ["X", "Y"]}, "questions": [varied]},
    }
    for title, written in designs.items():
        design = Questionnaire.model_validate(written).design()
        forecaster = Forecaster(design, stages_of_cells(design), say, seed=0)
        for asking in forecaster.askings(say("everyone"), DATE, 0):
            yield title, f"{asking.briefing.system}\n\n{asking.text}"
