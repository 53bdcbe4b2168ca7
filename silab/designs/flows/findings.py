"""What a flow lacks, by cause, and the researcher's own mistakes."""

from collections.abc import Iterator
from typing import TypedDict

from silab.base.errors import InputError
from silab.designs.flows.factors import MOST_CROSSED, cells_of
from silab.designs.flows.memory import BUILT_IN, OF_THE_RESPONSE
from silab.designs.flows.model import Flow
from silab.designs.flows.reach import Explorer, fields_read, scripted_fields
from silab.designs.flows.rehearsing.stand_in import screens
from silab.designs.flows.rehearsing.ways import items_tested
from silab.designs.flows.words import described, some

_OR_GAP = "or --allow-missing to run with a marked gap"
# By cause, what is missing and what settles it.
_CAUSES = {
    "picture": ("Pictures", f"--media DIR with NAME.png for a model that sees, or NAME.txt describing it, {_OR_GAP}"),
    "media": ("Recordings and embedded pages", f"--media DIR with NAME.txt describing it, {_OR_GAP}"),
    "field": ("Fields that come from the survey's link", f"--answer NAME=VALUE, {_OR_GAP}"),
    "pipe": ("Piped text that silab cannot fill", f"--answer NAME=VALUE, {_OR_GAP}"),
    "script": ("Scripts that cannot run", f"--media DIR with NAME.txt saying what it shows, {_OR_GAP}"),
    "question": ("Questions of a type that silab lacks", "--allow-missing to show their text and take no answer"),
    "service": ("Web services, which silab never calls", "--answer FIELD=VALUE for what it sets, or --allow-missing"),
    "score": ("Questions whose points silab cannot add to a score", "--allow-missing to score them as 0"),
    "part": ("Parts that the file does not hold", "a new export from Qualtrics, or --allow-missing to pass over them"),
}


class Lacking(TypedDict):
    name: str
    places: list[str]
    detail: str


class Missing(TypedDict):
    cause: str
    what: str
    count: int
    remedy: str
    items: list[Lacking]


def missing(flow: Flow) -> list[Missing]:
    found: list[Missing] = []
    for cause, (what, remedy) in _CAUSES.items():
        named: dict[str, Lacking] = {}
        for gap in (gap for gap in flow.missing if gap.cause == cause):
            lacking = named.setdefault(gap.name, {"name": gap.name, "places": [], "detail": gap.detail})
            if gap.place:
                lacking["places"].append(gap.place)
        if named:
            found.append(
                {"cause": cause, "what": what, "count": len(named), "remedy": remedy, "items": [*named.values()]}
            )
    return found


def missing_lines(flow: Flow) -> list[str]:
    return [
        f"{lacking['what']} ({lacking['count']:,}): {some(its['name'] for its in lacking['items'])}"
        for lacking in missing(flow)
    ]


def gap_notes(flow: Flow) -> list[str]:
    return [f"Missing, with a marked gap or nothing in its place: {line}." for line in missing_lines(flow)]


def require_whole(flow: Flow) -> None:
    if flow.missing and not flow.allow_missing:
        lines = zip(missing_lines(flow), missing(flow), strict=True)
        listed = "".join(f"\n- {line}. Use {lacking['remedy']}." for line, lacking in lines)
        raise InputError(f"Subjects would not see all that people do. `silab check` lists each.{listed}")


def mistakes(flow: Flow) -> Iterator[str]:
    explorer = Explorer(flow.changed(fixed_levels={}, fixed_fields={}))
    cells = cells_of(flow, [name for name, factor in flow.factors.items() if factor.crossed])
    reached = {name for cell in cells[:MOST_CROSSED] for name in explorer.reach(cell).items}
    reached |= explorer.reach({}).items if len(cells) > MOST_CROSSED else set()
    reached |= Explorer(flow).reach({}).items if flow.fixed_fields else set()
    if unreached := [item.name for item in flow.items.values() if item.id not in reached]:
        yield f"No one can reach {some(unreached)}."
    given = {*flow.from_link, *flow.fixed_fields, *BUILT_IN, *OF_THE_RESPONSE, *dict(flow.settings)}
    given.update(flow.draw.fields if flow.draw else ())
    if unset := sorted(name for name in fields_read(flow) - given - scripted_fields(flow) if name[:2] != "Q_"):
        yield f"These fields are used but never set, so they are blank: {some(unset)}."
    tested = {name for condition in flow.conditions() for name in items_tested(condition)}
    if absent := sorted(tested.union(*(item.reads for item in flow.items.values())) - flow.items.keys()):
        yield f"Logic or piped text uses questions that are not in the flow, and so have no answer: {some(absent)}."
    for name, factor in flow.factors.items():
        if len(set(factor.shares.values())) > 1:
            shares = some(f"{level} {share}" for level, share in factor.shares.items())
            yield f"The cells of {name} are unequal, as its randomizer holds some levels more often: {shares}."
    if uneven := [name for step in flow.shuffles if not step.even for name in step.factors]:
        yield (
            f"'Evenly present' is off for {some(uneven)}, so people's cells will be unequal by chance. "
            "Subjects are dealt evenly all the same."
        )


def screening(flow: Flow) -> list[str]:
    """The conditions on answers that send a subject away."""
    return list(dict.fromkeys(described(screen, flow.items) for screen in screens(flow) if items_tested(screen)))
