"""The prompts and replies that pass through a chat by hand, as files in the run's folder."""

import json
import re
from collections.abc import Sequence
from pathlib import Path
from typing import NamedTuple

from silab.base.errors import InputError, Unfinished
from silab.base.files import MEGABYTE, read_bytes, read_text, write_atomic
from silab.base.seeds import digest
from silab.journal.records import Trial
from silab.prompts.rules import fill
from silab.questions.forms import Report, Shares
from silab.questions.reported import read_report
from silab.questions.stated import Incomplete, entries_in, read_stated

MOST_PROMPTS = 40
MOST_REPLY_BYTES = 5 * MEGABYTE

_CODE = re.compile(r"code\W{1,8}([0-9a-f]{8})\b", re.IGNORECASE)


def whole_prompt(system: str, prompt: str) -> str:
    """A chat takes no system prompt, so that comes first."""
    return f"{system}\n\n{prompt.strip()}\n"


def code_of(text: str) -> str:
    return digest(text)[:8]


def prompt_of(trial: Trial) -> str:
    """With a code for the chat to repeat, by which its reply is known."""
    text = whole_prompt(trial.system, trial.prompt)
    first = next(iter(trial.answer.lists)) if isinstance(trial.answer, Report) else "forecasts"
    closing = fill(read_text(Path(__file__).with_name("closing.txt")), code=code_of(text), first=first)
    return f"{text}\n{closing}\n"


def with_code(trial: Trial, reply: str) -> str:
    """For a reply that is known in another way to answer this prompt."""
    return reply if _CODE.search(reply) else f"code: {code_of(whole_prompt(trial.system, trial.prompt))}\n{reply}"


def require_whole(trial: Trial, reply: str) -> None:
    """Raises `Incomplete` unless this is a whole reply to this very prompt."""
    assert isinstance(trial.answer, Shares | Report)
    has_own_code = code_of(whole_prompt(trial.system, trial.prompt)) in reply.lower()
    prompt = prompt_of(trial).lower()
    has_other_code = any(code.lower() not in prompt for code in _CODE.findall(reply))
    # Of two reports the last one counts, but a forecast's entries are gathered from the whole file.
    if has_other_code and not (has_own_code and isinstance(trial.answer, Report)):
        raise Incomplete("the reply has the code of another prompt")
    if isinstance(trial.answer, Report):
        read_report(trial.answer, reply)
    else:
        read_stated(trial.answer, entries_in(reply))
        # The letters of another prompt stand for other versions, so its reply would reverse effects.
        if not has_own_code:
            raise Incomplete("the reply lacks the code that the prompt's last line asks for")


class Exchange(NamedTuple):
    trial: Trial
    prompt_path: Path
    reply_path: Path

    def saved_reply(self) -> Path | None:
        """Notepad may add an ending of its own to the name."""
        names = {self.reply_path.stem, self.reply_path.name, f"{self.reply_path.name}.txt"}
        saved = [path for path in self.reply_path.parent.iterdir() if path.name.lower() in names]
        if len(saved) > 1:
            raise InputError(f"{' and '.join(sorted(map(str, saved)))} are both there. Keep the one that you mean.")
        return saved[0] if saved else None

    def write_prompt(self) -> None:
        """A reply that was saved for an earlier prompt is set aside."""
        prompt = prompt_of(self.trial)
        if self.prompt_path.is_file():
            if _text_in(self.prompt_path).split() == prompt.split():
                return
            if stale := self.saved_reply():
                stale.replace(stale.with_name(f"earlier-{code_of(_text_in(stale))}-{stale.name}"))
        write_atomic(self.prompt_path, prompt)

    def reply(self) -> str | None:
        path = self.saved_reply()
        if not path or not (text := _text_in(path)).strip():
            return None
        try:
            require_whole(self.trial, text)
        except Incomplete as fault:
            raise InputError(
                f"{path} is not a whole reply to {self.prompt_path.name}: {fault}. Tell the chat so, save all of its"
                " new reply there, and run this command again."
            ) from None
        return text


def exchanges(folder: Path, trials: Sequence[Trial]) -> list[Exchange]:
    endings = [""] if len(trials) == 1 else [f"-{number}" for number in range(1, len(trials) + 1)]
    return [
        Exchange(trial, folder / f"prompt{ending}.txt", folder / f"reply{ending}.txt")
        for trial, ending in zip(trials, endings, strict=True)
    ]


def collect(folder: Path, trials: Sequence[Trial]) -> dict[str, str]:
    """The replies by trial, once all are there. Until then it stops the run, and says what to do."""
    every = exchanges(folder, trials)
    had_reply = [exchange for exchange in every if exchange.prompt_path.is_file() and exchange.saved_reply()]
    for exchange in every:
        exchange.write_prompt()
    replies = {exchange.trial.id: reply for exchange in every if (reply := exchange.reply())}
    waiting = [exchange for exchange in every if exchange.trial.id not in replies]
    if not waiting:
        return replies
    first, *others = waiting
    alike = ""
    if others:
        alike = f" Do the same, each in a new chat, with {', '.join(other.prompt_path.name for other in others)}."
    changed = ""
    if not all(exchange.saved_reply() for exchange in had_reply):
        changed = "The prompt has changed since you pasted it, so its reply is set aside in that folder.\n"
    raise Unfinished(
        f"{changed}Paste all of {first.prompt_path} into a new chat with a large model, such as Claude or ChatGPT.\n"
        f"Save its whole reply as {first.reply_path}, and run this command again.{alike}"
    )


def _text_in(path: Path) -> str:
    """An older Notepad saves in the code page of Western Windows."""
    data = read_bytes(path, MOST_REPLY_BYTES)
    try:
        return data.decode(json.detect_encoding(data))
    except UnicodeDecodeError:
        return data.decode("cp1252", errors="replace")
