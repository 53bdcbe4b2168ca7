"""The one gate for what leaves the machine: to a provider, the page, the bundle or a chat.

It guards real people's rows and texts, and a user's own bank. Its lists name what may pass, so all else stays in.
"""

import re
from collections import Counter
from collections.abc import Hashable, Iterable, Iterator, Mapping
from contextlib import contextmanager
from contextvars import ContextVar
from functools import cache, lru_cache
from pathlib import Path
from typing import Any, Protocol, TypeVar

from silab.base.errors import InputError
from silab.base.files import parse_yaml, read_text

# With fewer real respondents than this, a figure or a group's name says too much about each of them.
FEWEST_SHOWN = 10
WITHHELD = "(withheld as private)"
STOP_WITHHELD = "The cause may quote private data, so only `silab analyze` gives it."

# The folders of a run's content that hold only the researcher's design and silab's own files.
DESIGN_FOLDERS = ("protocols", "questions", "flow", "declared", "plan")
_FORECAST_FOLDERS = ("forecast", "intervals", "check", "setting", "registered")
SHARED_FOLDERS = frozenset(
    {*DESIGN_FOLDERS, *_FORECAST_FOLDERS, "rules", "skills", "phases", "language", "scenario", "coding"}
    | {"shown", "media", "review", "draft", "document"}
)
# These are shared only where no real person is behind them.
SIMULATED_FOLDERS = frozenset({"pack", "texts", "codebook"})
# The columns of the export that a model cannot write in. It may quote its prompt in any reply or refusal.
SHARED_COLUMNS = frozenset(
    {"trial_id", "subject_id", "persona_id", "protocol_id", "question_id", "condition_id", "variant", "strategy"}
    | {"phase", "replicate", "model", "elicit", "pack", "generated", "option_order", "status", "value"}
    | {"probabilities", "valid_share", "skill", "modules", "input_tokens", "cached_tokens", "output_tokens", "cost"}
)
_OWN_REASONS = ("invalid", "excluded")  # the others can be a provider's words
_MESSAGE_KEYS = ("warnings", "notes")

_FEWEST_PHONE_DIGITS = 7
_DIGIT = re.compile(r"\d")
_QUOTED = re.compile(r"""(?<!\w)(?:'(?:\\.|[^'\\])*'|"(?:\\.|[^"\\])*")(?!\w)""")
_ITEM_ID = re.compile(r"(\bitem \d+) \(.*?\)(?=:| >)", re.DOTALL)  # in the place of a validation error
_ROW = re.compile(r", (?:row|line|record) \d+")
_IN_A_CHAT = ContextVar("in_a_chat", default=False)

Group = TypeVar("Group", bound=Hashable)


class Described(Protocol):
    """A run's manifest."""

    @property
    def generated(self) -> bool: ...

    @property
    def content(self) -> Mapping[str, str]: ...

    @property
    def spec(self) -> Any: ...


# Groups of people


def common_groups(groups: Iterable[Group]) -> set[Group]:
    """Given the group of each real respondent, those that may be named."""
    return {group for group, respondents in Counter(groups).items() if respondents >= FEWEST_SHOWN}


def require_enough(respondents: int, described: str) -> None:
    """Refuse to describe so few real respondents. `described` says who they are, as in "the pack town"."""
    if respondents < FEWEST_SHOWN:
        raise InputError(
            f"Fewer than {FEWEST_SHOWN} real respondents are in {described}, so describing them would give each one"
            " away. Take a larger group."
        )


# Runs


def is_shared(folder: str, run: Described) -> bool:
    return folder in SHARED_FOLDERS or (run.generated and folder in SIMULATED_FOLDERS)


def is_private(run: Described) -> bool:
    """Whether it holds real people, a bank, or anything unknown here. Its results then pass only as `shareable`."""
    return not run.generated or not all(is_shared(folder, run) for folder in run.content)


def may_quote_private(run: Described) -> bool:
    """Whether its prompts hold something private, which any reply, refusal or error may then repeat."""
    unread = {"calibration"}  # it names a bank's studies, but no prompt is made from it
    if run.spec.strategies == ("none",):
        unread.add("pack")
    return not all(is_shared(folder, run) for folder in run.content if folder not in unread)


def shared_reason(status: str, reason: str | None) -> str | None:
    if reason is None:
        return None
    return without_quotes(reason) if status in _OWN_REASONS else WITHHELD


def shared_row(row: Mapping[str, Any]) -> dict[str, Any]:
    """Of a private run's response, only closed answers and silab's own words."""
    shared = {column: row[column] for column in SHARED_COLUMNS}
    if row["option_order"] or isinstance(row["answer"], int | float):
        shared["answer"] = row["answer"]
    shared["reason"] = shared_reason(row["status"], row["reason"])
    return shared


# Texts


def disclosure(texts: int, provider: str, host: str | None) -> str | None:
    """What the owner of real people's texts must agree to before they are sent. None if they stay on this machine."""
    if provider == "local":
        return None
    return (
        f"This sends real people's words to {host or provider}, in {texts:,} {'text' if texts == 1 else 'texts'}."
        " Contact details are masked, but a name or a place in a sentence may be missed."
    )


@lru_cache(maxsize=10_000)  # personas share most of their fields' values
def without_contacts(text: str) -> str:
    """A persona's field, with email addresses, phone numbers and long ids masked. Labels and quantities stay."""
    patterns = _patterns()
    text = _without_emails_and_ids(text)
    return _without_phones(text, spared=f"{patterns['no phone']}|{patterns['quantity']}")


def masked(text: str) -> str:
    """What a person wrote, without contact details. A name is found only after a title or an introduction."""
    patterns = _patterns()
    text = _without_emails_and_ids(text)
    text = _without_phones(text, spared=patterns["no phone"])
    for kind, pattern in patterns["written"].items():
        text = re.sub(pattern, f"[{kind}]", text, flags=re.VERBOSE)
    return re.sub(patterns["name"], r"\1[name]", text, flags=re.VERBOSE)


def without_quotes(message: str, public: str = "") -> str:
    """A message about private data, without the values that it quotes. Those in the text `public` stay."""

    def shared(quote: re.Match[str]) -> str:
        return quote[0] if quote[0][1:-1] in public else WITHHELD

    return without_contacts(_QUOTED.sub(shared, message))


def place_of(message: str, file: Path) -> str:
    """Of an error about a file, only the file and the row."""
    row = _ROW.match(message.removeprefix(str(file)))
    return f"{file}{row[0] if row else ''}"


@contextmanager
def answering_a_chat() -> Iterator[None]:
    token = _IN_A_CHAT.set(True)
    try:
        yield
    finally:
        _IN_A_CHAT.reset(token)


@contextmanager
def reading_private(public: str = "") -> Iterator[None]:
    """Around the reading of a file that may hold people's rows. A chat gets its errors without what they quote."""
    try:
        yield
    except InputError as error:
        if not _IN_A_CHAT.get():
            raise
        raise InputError(without_quotes(_ITEM_ID.sub(r"\1", str(error)), public)) from None


def with_plain_warnings(results: Any, public: str) -> Any:
    """A copy of the results' JSON in which no warning quotes a private value."""
    if isinstance(results, list):
        return [with_plain_warnings(part, public) for part in results]
    if not isinstance(results, dict):
        return results
    shared = {key: with_plain_warnings(part, public) for key, part in results.items()}
    for key in _MESSAGE_KEYS:
        if isinstance(shared.get(key), list):
            shared[key] = [without_quotes(line, public) if isinstance(line, str) else line for line in shared[key]]
    return shared


def _without_emails_and_ids(text: str) -> str:
    patterns = _patterns()
    text = re.sub(patterns["email"], "[email]", text, flags=re.VERBOSE)
    text = re.sub(patterns["spelt email"], "[email]", text, flags=re.VERBOSE | re.IGNORECASE)
    return re.sub(patterns["id number"], "[id number]", text, flags=re.VERBOSE)


def _without_phones(text: str, spared: str) -> str:
    if len(_DIGIT.findall(text)) < _FEWEST_PHONE_DIGITS:
        return text
    from phonenumbers import Leniency, PhoneNumberMatcher

    # The writer's country is unknown. Germany's numbers may have any length, so its rules find those of all countries.
    candidates = list(PhoneNumberMatcher(text, "DE", Leniency.POSSIBLE))
    for number in reversed(candidates):
        digits = len(_DIGIT.findall(number.raw_string))
        if digits >= _FEWEST_PHONE_DIGITS and not re.fullmatch(spared, number.raw_string, re.VERBOSE):
            text = f"{text[: number.start]}[phone]{text[number.end :]}"
    return text


@cache
def _patterns() -> Any:
    path = Path(__file__).with_name("contacts.yaml")
    return parse_yaml(read_text(path), path)
