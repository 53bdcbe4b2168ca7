"""`journal.sqlite`: a run's copy of its content, its trials, and every turn as it arrived."""

import json
import sqlite3
import zlib
from collections import Counter
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from contextlib import closing, contextmanager
from dataclasses import dataclass
from functools import lru_cache
from pathlib import Path

from pydantic import TypeAdapter
from pydantic_core import from_json

from silab.base.errors import InputError, Unfinished
from silab.base.paths import require_inside
from silab.base.seeds import digest
from silab.journal.answers import COLUMNS, Response, page_unfolded, unfolded
from silab.journal.commits import all_or_nothing
from silab.journal.records import PIECE_BREAK, Content, Grant, Outcome, Trial, Turn, Usage, served_modules
from silab.prompts.rules import SKILL_TOOL
from silab.questions.forms import Answer, Choice, MultiChoice, Page, Shares

JOURNAL_FILE = "journal.sqlite"
JOURNAL_FORMAT = 1
ROWS_A_PAGE = 500

_COLUMNS = frozenset(COLUMNS)
_SCHEMA = Path(__file__).with_name("schema.sql")
_ANSWER: TypeAdapter[Answer] = TypeAdapter(Answer)


@dataclass(frozen=True)
class Totals:
    calls: int
    usage: Usage
    cost: float | None  # None when some call has no known price
    known_cost: float
    models: list[str]


class Journal:
    """A method that writes commits before it returns, or joins a `SharedCommit`. One process writes; any may read."""

    def __init__(self, db: sqlite3.Connection) -> None:
        self.db = db
        self._text = lru_cache(maxsize=512)(self._read_text)
        self._answer = lru_cache(maxsize=512)(lambda id_: _ANSWER.validate_json(self._read_text(id_)))
        self._grant = lru_cache(maxsize=128)(lambda id_: Grant.model_validate_json(self._read_text(id_)))

    def reset(self, content: Content) -> None:
        """Keep this content in place of any other, and forget the trials planned from that."""
        self.db.executescript(_SCHEMA.read_text(encoding="utf-8"))  # an earlier release's attempt lacks some tables
        with self.db:
            self.db.execute("DELETE FROM trials")
            self.db.execute("DELETE FROM content")
            self._keep_content(content)

    def revise(self, content: Content) -> None:
        """Keep these folders in place of those of their names. They must shape no trial."""
        with self.db:
            self.db.executemany("DELETE FROM content WHERE folder = ?", ((folder,) for folder in content))
            self._keep_content(content)

    def _keep_content(self, content: Content) -> None:
        files = ((folder, name, text) for folder, texts in content.items() for name, text in texts.items())
        self.db.executemany(
            "INSERT INTO content VALUES (?, ?, ?, ?)",
            ((folder, name, digest(text), zlib.compress(text.encode(), 3)) for folder, name, text in files),
        )

    def content(self) -> Content:
        return {folder: _Copy(self.db, folder, list(names)) for folder, names in self.content_digests().items()}

    def content_digests(self) -> dict[str, dict[str, str]]:
        digests: dict[str, dict[str, str]] = {}
        for folder, name, hashed in self.db.execute("SELECT folder, name, digest FROM content ORDER BY rowid"):
            digests.setdefault(folder, {})[name] = hashed
        return digests

    def plan(self, round_number: int, trials: Iterable[Trial]) -> None:
        """Add the trials whose labels are new. One already here stays as it was asked, whatever has changed since."""
        keep = lru_cache(maxsize=512)(self._keep_text)
        if round_number == 0:
            self.db.execute("DROP TABLE IF EXISTS temp.planned")
        self.db.execute("CREATE TEMP TABLE IF NOT EXISTS planned (key TEXT PRIMARY KEY) WITHOUT ROWID")
        with self.db:
            for trial in trials:
                key = digest(trial.labels)
                if not self.db.execute("INSERT OR IGNORE INTO planned VALUES (?)", (key,)).rowcount:
                    raise InputError(f"Two trials have the labels {json.dumps(trial.labels)}, so one would be lost.")
                grant = trial.grant and keep(trial.grant.model_dump_json())
                prompt = trial.pieces[-1] if trial.pieces else trial.prompt
                texts = keep(trial.system), keep(prompt), keep(trial.answer.model_dump_json()), grant
                self.db.execute(
                    "INSERT OR IGNORE INTO trials (id, key, round, labels, seed, system, prompt, answer, grant_)"
                    " VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?)"
                    " ON CONFLICT (key) DO UPDATE SET round = excluded.round WHERE round != excluded.round",
                    (trial.id, key, round_number, json.dumps(trial.labels), trial.seed, *texts),
                )
                if trial.pieces:
                    pictures = {mark: keep(data) for mark, data in trial.pictures.items()}
                    context = trial.id, json.dumps(list(map(keep, trial.pieces))), json.dumps(pictures)
                    self.db.execute("INSERT OR IGNORE INTO contexts VALUES (?, ?, ?)", context)

    def reword_open(self, reworded: Callable[[Trial], Trial]) -> None:
        """Change the system prompt and prompt of each trial that may still be sent. It keeps its id, and its turns."""
        open_ids = self.db.execute("SELECT id FROM trials WHERE status IS NULL OR status = 'error'").fetchall()
        with self.db:
            for (trial_id,) in open_ids:
                stored = self.trial(trial_id)
                wanted = reworded(stored)
                for column, text in (("system", wanted.system), ("prompt", wanted.prompt)):
                    if text != getattr(stored, column):
                        update = f"UPDATE trials SET {column} = ? WHERE id = ?"
                        self.db.execute(update, (self._keep_text(text), trial_id))

    def _in_context(self, trial: Trial) -> Trial:
        if not isinstance(trial.answer, Page):
            return trial
        query = "SELECT pieces, pictures FROM contexts WHERE trial_id = ?"
        ids, marks = map(json.loads, self.db.execute(query, (trial.id,)).fetchone())
        pieces, pictures = tuple(map(self._text, ids)), {mark: self._text(id_) for mark, id_ in marks.items()}
        return trial.model_copy(update={"prompt": PIECE_BREAK.join(pieces), "pieces": pieces, "pictures": pictures})

    def _keep_text(self, text: str) -> int:
        hashed = digest(text)
        self.db.execute("INSERT OR IGNORE INTO texts (digest, body) VALUES (?, ?)", (hashed, text))
        return int(self.db.execute("SELECT id FROM texts WHERE digest = ?", (hashed,)).fetchone()[0])

    def _read_text(self, id_: int) -> str:
        return str(self.db.execute("SELECT body FROM texts WHERE id = ?", (id_,)).fetchone()[0])

    def _trials(self, where: str, *values: object) -> list[tuple[int, Trial]]:
        query = f"SELECT seq, id, labels, seed, system, prompt, answer, grant_ FROM trials WHERE {where}"
        return [
            (
                seq,
                self._in_context(
                    Trial(
                        id=id_,
                        labels=json.loads(labels),
                        seed=seed,
                        system=self._text(system),
                        prompt=self._text(prompt),
                        answer=self._answer(answer),
                        grant=grant and self._grant(grant),
                    )
                ),
            )
            for seq, id_, labels, seed, system, prompt, answer, grant in self.db.execute(query, values).fetchall()
        ]

    def trial(self, trial_id: str) -> Trial:
        return self._trials("id = ?", trial_id)[0][1]

    def pending(self, round_number: int) -> Iterator[Trial]:
        """The round's unasked trials, a page in memory at a time, and then those that had ended in `error`."""
        errors = self.db.execute(
            "SELECT id FROM trials WHERE round = ? AND status = 'error'", (round_number,)
        ).fetchall()
        unasked, after = f"round = ? AND seq > ? AND status IS NULL ORDER BY seq LIMIT {ROWS_A_PAGE}", 0
        while page := self._trials(unasked, round_number, after):
            after = page[-1][0]
            yield from (trial for _, trial in page)
        yield from (self.trial(id_) for (id_,) in errors)

    def failed_before(self, trial_id: str) -> bool:
        query = "SELECT 1 FROM trials WHERE id = ? AND status = 'error'"
        return self.db.execute(query, (trial_id,)).fetchone() is not None

    def keep_first_trials(self, count: int) -> None:
        with self.db:
            self.db.execute(
                "DELETE FROM trials WHERE seq NOT IN (SELECT seq FROM trials ORDER BY seq LIMIT ?)", (count,)
            )

    def has_pending(self, round_number: int) -> bool:
        query = "SELECT 1 FROM trials WHERE round = ? AND (status IS NULL OR status = 'error') LIMIT 1"
        return self.db.execute(query, (round_number,)).fetchone() is not None

    def turns(self, trial_id: str) -> list[Turn]:
        query = "SELECT turn FROM turns WHERE trial_id = ? ORDER BY seq"
        return [Turn.model_validate_json(turn) for (turn,) in self.db.execute(query, (trial_id,))]

    def record(
        self,
        trial_id: str,
        turns: Sequence[tuple[Turn, float | None]],
        outcome: Outcome | None,
        hold: int | None = None,
    ) -> None:
        """Commit, as one, new turns with their costs, the outcome if there is one, and the end of the call's hold."""
        with all_or_nothing(self.db):
            for turn, cost in turns:
                used = turn.usage
                self.db.execute(
                    "INSERT INTO turns (trial_id, turn, model, input, cache_read, cache_write, output, cost)"
                    " VALUES (?, ?, ?, ?, ?, ?, ?, ?)",
                    (
                        *(trial_id, turn.model_dump_json(exclude_defaults=True), turn.model),
                        *(used.input, used.cache_read, used.cache_write, used.output, cost),
                    ),
                )
            if outcome is not None:
                self.db.execute(
                    "UPDATE trials SET status = ?, outcome = ? WHERE id = ?",
                    (outcome.status, outcome.model_dump_json(), trial_id),
                )
            if hold is not None:
                self.db.execute("DELETE FROM holds WHERE id = ?", (hold,))

    def record_tool_results(self, trial_id: str, turn: Turn) -> None:
        """Replace the trial's last turn, which was committed before its tools ran."""
        with all_or_nothing(self.db):
            self.db.execute(
                "UPDATE turns SET turn = ? WHERE seq = (SELECT max(seq) FROM turns WHERE trial_id = ?)",
                (turn.model_dump_json(exclude_defaults=True), trial_id),
            )

    def usable(self) -> Iterator[tuple[str, Outcome]]:
        """The outcome of each trial that ended ok, with the trial's id."""
        for id_, outcome in self.db.execute("SELECT id, outcome FROM trials WHERE status = 'ok' ORDER BY seq"):
            yield id_, Outcome.model_validate_json(outcome)

    def has_replies(self) -> bool:
        """Its own, or a whole set that was taken from earlier runs."""
        statuses = self.statuses()
        return bool(self.totals().calls or (statuses and not statuses["pending"] and not statuses["error"]))

    def asked_and_answered(self) -> list[tuple[str | None, ...]]:
        """Each trial's labels, prompts, form and outcome, as the texts that were stored."""
        query = "SELECT labels, system, prompt, answer, status, outcome FROM trials ORDER BY seq"
        return [
            (labels, *map(self._text, (system, prompt, answer)), status, outcome)
            for labels, system, prompt, answer, status, outcome in self.db.execute(query).fetchall()
        ]

    def last_reply_at(self) -> str | None:
        """In UTC."""
        (at,) = self.db.execute("SELECT max(at) FROM turns").fetchone()
        return str(at) if at else None

    def statuses(self) -> Counter[str]:
        query = "SELECT coalesce(status, 'pending'), count(*) FROM trials GROUP BY status"
        return Counter(dict(self.db.execute(query)))

    def reasons(self, most: int) -> list[tuple[str, str, int]]:
        """The commonest (status, reason, count) among trials that are not `ok`."""
        return self.db.execute(
            "SELECT status, json_extract(outcome, '$.reason'), count(*) FROM trials WHERE status != 'ok'"
            " GROUP BY 1, 2 ORDER BY 3 DESC, 1, 2 LIMIT ?",
            (most,),
        ).fetchall()

    def totals(self) -> Totals:
        calls, priced, cost = self.db.execute("SELECT count(*), count(cost), total(cost) FROM turns").fetchone()
        models = self.db.execute("SELECT DISTINCT model FROM turns WHERE model IS NOT NULL ORDER BY 1")
        return Totals(calls, self._usage(), cost if priced == calls else None, cost, [model for (model,) in models])

    def unpriced_usage(self) -> Usage:
        return self._usage("WHERE cost IS NULL")

    def _usage(self, where: str = "") -> Usage:
        query = f"SELECT total(input), total(cache_read), total(cache_write), total(output) FROM turns {where}"
        return Usage(**dict(zip(Usage.model_fields, map(int, self.db.execute(query).fetchone()), strict=True)))

    def responses(self, round_number: int | None = None, **source: str | bool) -> Iterator[Response]:
        """Each trial that has an outcome, in planned order. `source` has the fields that a whole run shares."""
        in_round = "" if round_number is None else "AND round = :round"
        query = f"""
            SELECT trials.id, key, labels, answer, outcome, grant_, total(input + cache_read + cache_write),
                   total(cache_read), total(output), CASE WHEN count(cost) = count(turn) THEN total(cost) END
            FROM trials LEFT JOIN turns ON trial_id = trials.id
            WHERE status IS NOT NULL {in_round} GROUP BY trials.seq ORDER BY trials.seq"""
        found = self.db.execute(query, {"round": round_number})
        for id_, key, labels, answer, outcome, grant, tokens_in, cached, tokens_out, cost in found:
            form, fields = self._answer(answer), json.loads(labels)
            further = {name: fields.pop(name) for name in list(fields) if name not in _COLUMNS}
            fields |= source
            fields |= from_json(outcome)
            if grant:
                fields |= self._fetched(id_)
            options = list(form.options) if isinstance(form, Choice | MultiChoice) else None
            stated, parts = fields.pop("stated", None), fields.pop("parts", None)
            fields.update(
                trial_id=id_,
                option_order=options,
                input_tokens=int(tokens_in),
                cached_tokens=int(cached),
                output_tokens=int(tokens_out),
                cost=cost,
                labels=further,
                key=key,
            )
            # Thrice as quick as by keywords. Every field has a default, so the values are in the fields' order.
            response = Response._make((Response._field_defaults | fields).values())
            if isinstance(form, Page):
                yield from page_unfolded(response, form, parts)
            else:
                yield from unfolded(response, form, stated) if isinstance(form, Shares) else [response]

    def _fetched(self, trial_id: str) -> dict[str, object]:
        calls = [call for turn in self.turns(trial_id) for call in turn.tool_calls if call.result and not call.is_error]
        skills = [call.arguments.get("skill_type") for call in calls if call.name == SKILL_TOOL]
        return {"skill": skills[0] if skills else None, "modules": served_modules(calls)}


class _Copy(Mapping[str, str]):
    def __init__(self, db: sqlite3.Connection, folder: str, names: list[str]) -> None:
        self._db, self._folder, self._names = db, folder, names

    def __getitem__(self, name: str) -> str:
        query = "SELECT body FROM content WHERE folder = ? AND name = ?"
        found = self._db.execute(query, (self._folder, name)).fetchone()
        if found is None:
            raise KeyError(name)
        return zlib.decompress(found[0]).decode()

    def __iter__(self) -> Iterator[str]:
        return iter(self._names)

    def __len__(self) -> int:
        return len(self._names)


@contextmanager
def open_journal(folder: Path | None) -> Iterator[Journal]:
    """The folder's journal, made if it is not there. With no folder, an empty one in memory."""
    if folder is None:
        with _connected(":memory:") as journal:
            yield journal
        return
    require_inside(folder / JOURNAL_FILE)
    try:
        with _connected(folder / JOURNAL_FILE) as journal:
            yield journal
    except sqlite3.OperationalError as error:
        # Even to be read, a journal needs room for an index beside it.
        raise Unfinished(
            f"Cannot write to {folder} ({error}). Is the disk full, or the folder read-only? The answers so far are"
            " safe: make room and run again."
        ) from error


@contextmanager
def _connected(path: Path | str) -> Iterator[Journal]:
    # The MCP server's thread may read content while the runner's thread owns the writes.
    with closing(sqlite3.connect(path, timeout=60, check_same_thread=False)) as db:
        try:
            version = db.execute("PRAGMA user_version").fetchone()[0]
        except sqlite3.OperationalError:
            raise
        except sqlite3.DatabaseError as error:
            raise InputError(f"{path}: not a silab journal ({error}).") from error
        if version > JOURNAL_FORMAT:
            raise InputError(f"{path}: a newer silab wrote this run (format {version}). Upgrade silab.")
        if version == 0:
            db.executescript(_SCHEMA.read_text(encoding="utf-8"))
        # With a write-ahead log, NORMAL survives any kill of the process. A power cut may lose the last few turns.
        db.execute("PRAGMA synchronous = NORMAL")
        yield Journal(db)
