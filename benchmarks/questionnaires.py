"""silab against real Qualtrics exports: column names, the questions that each person was asked, and priced input.

    python -m benchmarks.questionnaires FOLDER

FOLDER holds pairs of NAME.qsf and NAME.csv.gz. No model is involved: the scripted server answers.
"""

import csv
import gzip
import io
import os
import sys
import tempfile
from collections import Counter
from collections.abc import Iterator
from contextlib import redirect_stderr, redirect_stdout, suppress
from pathlib import Path

from silab.cli.main import run
from silab.designs.flows.factors import dealt
from silab.designs.flows.model import in_lap
from silab.designs.flows.rehearsing.stand_in import StandIn
from silab.designs.flows.showing import Shown
from silab.designs.flows.walker import Subject, Walker
from silab.designs.model import Design
from silab.designs.questionnaires import DesignFlags, read_design
from silab.evidence.observations import UNKNOWN, factors_of
from silab.evidence.people.exports import Export
from silab.evidence.people.file import PeopleFile
from silab.models.prices import Price, Rates
from silab.questions.forms import Given
from silab.recipes.job import Settings
from silab.recipes.pilot import PilotOptions
from silab.runner.estimate import estimate
from silab.tables import Row
from silab.tables.qualtrics import import_id
from tests.scripted import KEY, ScriptedClaude

PRICE = Price(lambda _: Rates(input=1, cache_read=0.1, cache_write=1.25, output=0))


def silab(*arguments: object) -> str:
    with redirect_stdout(out := io.StringIO()), redirect_stderr(errors := io.StringIO()):
        if run(list(map(str, arguments))):
            raise SystemExit(errors.getvalue())
    return out.getvalue()


def names_by_id(lines: Iterator[str]) -> dict[str, str]:
    names, _, ids = (row for row, _ in zip(csv.reader(lines), range(3), strict=False))
    return dict(zip(map(import_id, ids), names, strict=True))


def columns_named(ours: str, export: Path, design: Design) -> str:
    """Of the real export's columns for questions, those that silab's has under the same id and name."""
    asked = {item.id for item in design.pages.items.values() if item.boxes}
    with gzip.open(export, "rt", encoding="utf-8-sig") as lines:
        real = {id_: name for id_, name in names_by_id(lines).items() if asked & {*id_.split("_")}}
    made = names_by_id(io.StringIO(ours))
    wrong = [name for id_, name in real.items() if made.get(id_) != name]
    return f"{len(real) - len(wrong)}/{len(real)}" + f" {wrong[:4]}" * bool(wrong)


def order_of(places: list[int]) -> list[int]:
    return sorted((arm for arm, place in enumerate(places) if place != UNKNOWN), key=places.__getitem__)


def given_by(person: int, row: Row, export: Export, design: Design) -> dict[str, Given]:
    answers = {id_: answer for id_, column in export.given.items() if (answer := column[person])}
    given: dict[str, Given] = {id_: chosen[0] if chosen else value for id_, (chosen, value) in answers.items()}
    columns = {id_: name for name, id_ in export.table.import_ids.items()}
    for id_, place in design.places.items():
        own = {
            one.label: columns.get(in_lap(place.lap, f"{place.box.import_id}_{one.code}")) for one in place.box.options
        }
        if place.box.kind == "several" and any(own.values()):
            # An option that is excluded from analysis has no column, so whoever ticked no other ticked that.
            chosen = [one for one, its in own.items() if its and row.text(its)]
            given |= {id_: chosen} if (chosen := chosen or [one for one, its in own.items() if not its]) else {}
    return {design.pages.question_id(design.places[id_].lap, design.places[id_].box): one for id_, one in given.items()}


def replayed(file: PeopleFile, design: Design) -> Counter[str]:
    """Texts were blanked in the exports, so only closed questions are compared, and a stand-in types the rest."""
    counts, flow = Counter[str](), design.pages
    export, factors = Export(file, design), factors_of(design)
    people, codes = [given_by(person, row, export, design) for person, row in enumerate(file.rows)], export.levels()
    kept = {id_ for given in people for id_ in given}
    for person, (given, levels) in enumerate(zip(people, dealt(flow, 0), strict=False)):
        own = {name: factors[name][its[person]] for name, its in codes.items() if its[person] != UNKNOWN}
        orders = {step: order for step, places in export.places.items() if (order := order_of(places[person].tolist()))}
        walker = Walker(flow, Subject(0, person, levels | own, orders=orders))
        pages, shown = walker.pages(), list[Shown]()
        with suppress(StopIteration):
            page = next(pages)
            while True:
                shown += page
                typed = {id_: one for id_, one in StandIn(walker).answers(page).items() if id_ not in kept}
                page = pages.send(typed | given)
        asked = {box.id for one in shown for box in one.boxes} & kept
        counts["same" if asked == given.keys() else "not asked" if given.keys() - asked else "left blank"] += 1
    return counts


def priced_share(path: Path, strategy: str) -> float:
    """A page a call with the cache, against a question a call without it, by silab's own estimate of tokens."""
    tokens = []
    for elicit in ("sample", "logprobs"):
        options = PilotOptions(design=path, allow_missing=True, n=4, strategies=[strategy])
        job = options.job(Settings(model="openai/gpt-4o", elicit=elicit))
        trials = job.recipe.typical([])
        if elicit == "sample":
            cached = estimate(trials, len(trials), job.spec.sampling, PRICE, batch=False).cost
            tokens.append(cached[0] * 1e6 if cached else 0)
        else:
            tokens.append(estimate(trials, len(trials), job.spec.sampling, None, batch=False).input_tokens)
    return tokens[0] / tokens[1]


def main(folder: Path) -> None:
    os.environ["ANTHROPIC_API_KEY"] = KEY
    with ScriptedClaude(keep=False) as server, tempfile.TemporaryDirectory() as runs:
        for export in sorted(folder.glob("*.csv.gz")):
            path = export.with_name(export.name.replace(".csv.gz", ".qsf"))
            design, out = read_design(path, DesignFlags(allow_missing=True)).design(), Path(runs, path.stem)
            silab("pilot", path, "--allow-missing", "--n", 1, "--out", out, *server.flags)
            named = columns_named(silab("export", out, "--format", "qualtrics"), export, design)
            people = dict(replayed(PeopleFile(export, design), design))
            shares = (f"{priced_share(path, one):.3f} with {one}" for one in ("demographics", "baseline_static"))
            print(f"{path.stem}: columns {named}; people {people}; priced input {', '.join(shares)}", flush=True)


if __name__ == "__main__":
    main(Path(sys.argv[1]))
