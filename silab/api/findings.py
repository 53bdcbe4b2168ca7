"""`silab.analyze` and `silab.power`, and what they give in Python."""

from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

from silab.api import analyze as analysing
from silab.api.run import Run, result_of
from silab.api.watch import Terminal
from silab.base.errors import InputError, unknown
from silab.base.paths import user_path
from silab.designs.questionnaires.loading import design_given
from silab.display.blocks import Block
from silab.display.drawing import Figure

MAIN_TABLES = ("effects", "protocols", "arms", "questions", "findings")
FRAME_FILE = "data frame.csv"  # results and errors call a data frame by this name
LISTED_ONCE = ("effects", "means")  # at the top of the JSON; its sections repeat some of them
NAMING_KEYS = ("id", "strategy", "share_of")  # which the entries of an inner list take from those around it


@dataclass(frozen=True, repr=False)
class Findings:
    summary: Mapping[str, Any]  # what `--json` prints
    blocks: list[Block]
    figure: Figure | None = None

    def to_pandas(self, key: str | None = None) -> Any:
        """A row for each entry of every list under `key`, such as "cells". Default: the effects, or the main scores."""
        import pandas

        tables: dict[str, list[dict[str, object]]] = {}
        for name, row in _entries(self.summary, {}):
            tables.setdefault(name, []).append(row)
        for name in LISTED_ONCE:
            if isinstance(entries := self.summary.get(name), list):
                tables[name] = [dict(_flat(entry, "")) for entry in _beside_people(entries, self.summary, name)]
        key = key or next((name for name in MAIN_TABLES if name in tables), MAIN_TABLES[0])
        if key not in tables:
            raise unknown("table", key, tables)
        return pandas.DataFrame(tables[key])

    def _repr_html_(self) -> str:
        from silab.display.page import blocks_html

        return blocks_html(self.blocks, self.figure)

    def __repr__(self) -> str:
        return f"Findings({', '.join(self.summary)})"


def _beside_people(entries: list[Any], summary: Mapping[str, Any], name: str) -> list[Any]:
    """A forecast lists what people showed apart, under `human`."""
    peoples = {_identity(entry): entry for entry in summary.get("human", {}).get(name, ())}
    return [entry | peoples.get(_identity(entry), {}) for entry in entries] if peoples else entries


def _identity(effect: Mapping[str, Any]) -> str:
    return repr([effect[key] for key in ("id", "share_of", "kind", "levels")])


def _entries(data: Mapping[str, Any], names: Mapping[str, object]) -> Iterator[tuple[str, dict[str, object]]]:
    names = {**names, **{key: data[key] for key in NAMING_KEYS if key in data}}
    for key, part in data.items():
        if isinstance(part, Mapping):
            yield from _entries(part, {**names, "within": key} if "within" not in names else names)
        for entry in part if isinstance(part, list) else ():
            if isinstance(entry, Mapping):
                yield key, {**names, **dict(_flat(entry, ""))}
                yield from _entries(entry, names)


def _flat(entry: Mapping[str, Any], prefix: str) -> Iterator[tuple[str, object]]:
    for key, part in entry.items():
        if key == "interval":
            yield from zip((f"{prefix}low", f"{prefix}high"), part or (None, None), strict=True)
        elif key == "levels" and isinstance(part, Mapping):
            yield from ((f"level_{name}", at if isinstance(at, str) else " - ".join(at)) for name, at in part.items())
        elif isinstance(part, Mapping):
            yield from _flat(part, f"{prefix}{key}_")
        elif not isinstance(part, list):
            yield f"{prefix}{key}", part


@contextmanager
def _people_file(human: Any) -> Iterator[Path | None]:
    """A pandas or polars data frame goes through a file, so that it is read by the same rules."""
    if human is None or isinstance(human, str | Path):
        yield user_path(human) if human else None
        return
    with TemporaryDirectory() as folder:
        path = Path(folder, FRAME_FILE)
        if hasattr(human, "to_csv"):
            human.to_csv(path, index=any(human.index.names))
        elif hasattr(human, "write_csv"):
            human.write_csv(path)
        else:
            raise InputError("`human` is the path of a file, or a data frame with a row for each person.")
        yield path


def analyze(
    *runs: Run | str | Path | Mapping[str, object],
    by: str | None = None,
    human: object = None,
    price: tuple[float, float] | None = None,
    table: str | Path | None = None,
    all: bool = False,
) -> Findings:
    """A run's results, as `silab analyze` gives them. Surveys that differ only in their arms are analysed as one.

    With a design in place of a run, the people in `human` are analysed alone. `all` shows every table after the
    answer, and `table` writes the effects for a paper, as .docx, .tex or .csv. `human` is a file or a data frame.
    """
    paths = [run.path if isinstance(run, Run) else design_given(run) for run in runs] or analysing.saved_surveys()
    with _people_file(human) as people:
        first, *others = analysing.analyze(paths, by=by, price=price, human=people, all=all)
        if others:
            raise InputError("These runs cannot be analysed as one. Call analyze for each.")
        if table:
            analysing.write_paper_table([first], user_path(table), people)
        return Findings(first.as_json(), first.blocks, first.figure())


def power(
    run: Run | str | Path,
    *,
    question: str | None = None,
    sd: float | None = None,
    effect: float | None = None,
    screened: float | None = None,
    failed: float | None = None,
    asked: float | None = None,
    power: float = 0.8,
    alpha: float | None = None,
    all: bool = False,
) -> Findings:
    """The people needed to detect the effects of a forecast or a pilot, as `silab power` gives them."""
    from silab.analyses.answer.power import power_blocks
    from silab.analyses.effects.power import Aim

    if isinstance(design_given(run), Mapping):
        raise InputError("A sample size comes from a run. Give this design to silab.forecast, and its run to power.")
    opened = run if isinstance(run, Run) else Run(run)
    if not (sizes := result_of(opened).power(Aim(question, sd, alpha, power, effect, screened, failed, asked))):
        raise InputError(f"{opened.path} is not a pilot or a forecast. Make one with `silab forecast FILE`.")
    if opened.unfinished:
        Terminal(yes=False).say(f"This run is partial. {opened.unfinished}")
    return Findings(sizes, power_blocks(sizes, all=all))
