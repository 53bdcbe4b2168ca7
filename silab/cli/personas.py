"""`silab personas`: list and show a pack, build one from a survey, or generate one."""

from collections.abc import Sequence
from pathlib import Path
from typing import Annotated

from cyclopts import App, Parameter

from silab.base.errors import InputError, unknown
from silab.cli.output import data_stream, print_blocks, print_json, tell
from silab.display.blocks import Block, Notes, Table, plain
from silab.populations.making.build import USUAL_TRIM, SurveyCells, build_pack
from silab.populations.making.draft import draft_mapping
from silab.populations.making.fetch import ANES_BY_HAND
from silab.populations.making.fetch import fetch as download
from silab.populations.making.mapping import load_mapping
from silab.populations.making.writing import require_free, write_pack
from silab.populations.packs import BUNDLED_PACK, GENERATED_NOTE, PackInfo, load_pack
from silab.populations.selection import select
from silab.questions.forms import number_text

MOST_TARGETS_SHOWN = 200

app = App(name="personas", help="List, show, build and generate packs of personas.")


def _text(value: float | str) -> str:
    return value if isinstance(value, str) else number_text(value)


def _origin(info: PackInfo) -> list[str]:
    return [line for line in (GENERATED_NOTE if info.generated else "", info.source) if line]


def _about(info: PackInfo) -> dict[str, object]:
    return {"pack": info.name, "generated": info.generated, "notes": _origin(info)}


def _written(info: PackInfo, count: int, out: Path) -> Notes:
    fields = sum(map(len, info.modules.values()))
    size = f"{len(info.modules)} modules, {fields} fields and {len(info.items)} held-out items"
    return Notes("", [f"Wrote {count:,} personas to {out}, with {size}.", *_origin(info)])


def _targets(header: Sequence[str], rows: list[list[str]]) -> list[Block]:
    blocks: list[Block] = [Table("", ["Field", "Category", *header], rows[:MOST_TARGETS_SHOWN])] if rows else []
    rest = len(rows) - MOST_TARGETS_SHOWN
    return [*blocks, Notes("", [f"And {rest:,} more targets."])] if rest > 0 else blocks


def _raking(survey: SurveyCells) -> list[Block]:
    if not (raked := survey.raked):
        return []
    rows = [
        [
            share.field,
            share.category,
            f"{share.target:.1%}",
            f"{before:.1%}",
            f"{share.achieved:.1%}",
            f"{share.count:,}",
        ]
        for share, before in zip(raked.shares, raked.before, strict=True)
    ]
    weights = [weight for weight in raked.weights if weight]
    lines = [
        f"Effective n (Kish): {raked.effective:,.0f} of {len(weights):,} respondents, a design effect of "
        f"{len(weights) / raked.effective:.2f}. Before raking it was {raked.effective_before:,.0f}.",
        f"Weights average 1 and run from {min(weights):.2f} to {max(weights):.2f}. Trimmed: {raked.trimmed:,}.",
    ]
    return [*_targets(["Target", "Before", "Raked", "Respondents"], rows), Notes("", lines)]


@app.command(name="list")
def list_personas(*, pack: str = BUNDLED_PACK, where: Sequence[str] = (), json: bool = False) -> None:
    """List a pack's personas with their traits.

    Args:
        pack: The bundled pack's name, or a folder.
        where: Conditions that all must hold, such as gender=woman "age>60".
        json: Print JSON.
    """
    loaded = load_pack(pack)
    members = select(loaded, where)
    if json:
        print_json({**_about(loaded.info), "personas": [member.model_dump(exclude={"answers"}) for member in members]})
        return
    traits = list(dict.fromkeys(name for member in members for name in member.traits))
    rows = [[member.persona_id, *(_text(member.traits.get(name, "")) for name in traits)] for member in members]
    count = f"{len(members):,} of the {len(loaded.ids):,} personas in {loaded.info.name}."
    print_blocks([Table("", ["persona", *traits], rows), Notes("", [count, *_origin(loaded.info)])])


@app.command
def show(
    persona: str, /, *, pack: str = BUNDLED_PACK, modules: Sequence[str] = (), answers: bool = False, json: bool = False
) -> None:
    """Show a persona as a subject can see it.

    Args:
        persona: An id, such as anes_010.
        pack: The bundled pack's name, or a folder.
        modules: Only these modules.
        answers: Add its held-out answers, which no subject sees.
        json: Print JSON.
    """
    loaded = load_pack(pack)
    described, info = loaded.persona(persona), loaded.info
    for name in modules:
        if name not in info.modules:
            raise unknown("module", name, info.modules)
    shown = described.within({name: info.modules[name] for name in modules or info.modules})
    if json:
        print_json({**_about(info), **described.model_dump(exclude=None if answers else {"answers"}), "modules": shown})
        return
    blocks: list[Block] = [Notes(described.persona_id, _origin(info))]
    parts = {**shown, "Held-out answers": described.answers} if answers else shown
    blocks += [Notes(name, [f"{field}: {text}" for field, text in fields.items()]) for name, fields in parts.items()]
    print_blocks(blocks)


@app.command
def fetch(url: str | None = None, /, *, out: Path | None = None) -> None:
    """Download a survey file.

    Args:
        url: Its address. There is no default.
        out: The file to write. By default the address's own file name, in this folder.
    """
    if url is None:
        raise InputError(f"Give the address of a survey file. {ANES_BY_HAND}")
    path = download(url, out)
    print(plain(f"Saved {path}. Next: silab personas build MAPPING {path} --out DIR"))
    print("MAPPING is anes2020, anes2024, or a file from `silab personas init`.")


@app.command
def init(file: Path, /, *, out: Path | None = None) -> None:
    """Draft a mapping for your own survey.

    Args:
        file: The survey: CSV (also gzipped or zipped), xlsx, Stata or SPSS.
        out: The mapping file to write. By default the draft is printed.
    """
    if out and out.exists():
        raise InputError(f"{out} already exists. Give another --out, or remove it.")
    draft = draft_mapping(file)
    for note in draft.notes:
        tell(note)
    if out is None:
        data_stream().write(draft.text)
        return
    out.parent.mkdir(parents=True, exist_ok=True)
    out.write_text(draft.text, encoding="utf-8")
    print(plain(f"Wrote {out}. Check it, then run: silab personas build {out} {file} --out DIR"))


@app.command
def build(mapping: str, file: Path, /, *, out: Path, margins: Path | None = None, trim: float | None = None) -> None:
    """Turn a survey file into a pack of its respondents.

    Args:
        mapping: anes2020, anes2024, or a mapping file.
        file: The survey: CSV (also gzipped or zipped), xlsx, Stata or SPSS.
        out: A new or empty folder.
        margins: Rake the weights to these shares or counts: a table or YAML.
        trim: With --margins, the largest weight as a multiple of the mean. Default: 5. 0 is no limit.
    """
    if trim is not None and not margins:
        raise InputError("--trim limits raked weights, so it needs --margins FILE.")
    info, survey = build_pack(load_mapping(mapping), file, out, margins, USUAL_TRIM if trim is None else trim)
    print_blocks(_raking(survey))
    print_blocks([Notes("Warnings", survey.warnings)] if survey.warnings else [])
    print_blocks([_written(info, len(survey.respondents), out)])


@app.command
def generate(
    *,
    n: int,
    out: Path,
    seed: int = 0,
    margins: Path | None = None,
    blank: Annotated[bool, Parameter(negative="--us-survey")] = True,
) -> None:
    """Generate personas from your own margins alone or, with none, from statistics of the ANES 2020 survey.

    Args:
        n: How many.
        out: A new or empty folder.
        seed: The same seed, n and margins give the same pack.
        margins: Shares or counts: a table with the columns field, category and share, a cross-table, or YAML.
        blank: Personas have the fields of --margins and no others. With --us-survey they are Americans with opinions,
            matched to those margins.
    """
    from silab.populations.making.blank import generate_blank
    from silab.populations.making.generate import generate as generate_pack

    require_free(out)
    alone = margins if blank else None
    made = generate_blank(n, seed, alone) if alone else generate_pack(n, seed, margins)
    write_pack(out, made.info, made.personas)
    rows = [
        [share.field, share.category, f"{share.target:.1%}", f"{share.achieved:.1%}", f"{share.count:,}"]
        for share in made.shares
    ]
    print_blocks(_targets(["Target", "Achieved", "Personas" if alone else "Real respondents"], rows))
    print_blocks([Notes("Warnings", made.warnings)] if made.warnings else [])
    print_blocks([_written(made.info, n, out)])
