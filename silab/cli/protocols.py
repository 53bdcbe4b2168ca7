"""`silab protocols`: list, show, add, check and export protocols."""

from collections.abc import Iterator, Mapping
from importlib.resources import files
from pathlib import Path
from typing import Literal

from cyclopts import App

from silab.base.errors import InputError, unknown
from silab.cli.output import print_blocks, print_json
from silab.designs.protocol_export import flat_lines, flat_row
from silab.designs.protocol_file import ALL, safe_name
from silab.designs.protocols import load_protocols, protocol_index, select_protocols
from silab.display.blocks import Block, Notes, Table, plain
from silab.questions.forms import number_text
from silab.scoring.protocol import Anchor, Protocol, ProtocolEffect

app = App(name="protocols", help="List, show, add, check and export protocols.")


@app.command(name="list")
def list_protocols(*, domain: str | None = None, json: bool = False) -> None:
    """List the bundled protocols.

    Args:
        domain: Only those of this domain.
        json: Print the protocols in full, as JSON.
    """
    protocols = load_protocols()
    domains = dict.fromkeys(protocol["domain"] for protocol in protocols)
    if domain is not None and domain not in domains:
        raise unknown("domain", domain, domains)
    chosen = [protocol for protocol in protocols if domain in (None, protocol["domain"])]
    if json:
        print_json(chosen)
        return
    columns = ["Protocol", "Set", "Domain", "Conditions", "Human results"]
    print_blocks([Table("", columns, [_listing(protocol) for protocol in chosen])])


@app.command
def show(protocol: str, /, *, json: bool = False) -> None:
    """Show a protocol's prompts and human results.

    Args:
        protocol: An id, or a file of your own.
        json: Print it in full, as JSON that silab can load again.
    """
    protocols = select_protocols([protocol])
    if json:
        print_json(protocols[0] if len(protocols) == 1 else protocols)
    else:
        print_blocks(block for protocol in protocols for block in _described(protocol))


@app.command
def new(protocol_id: str, /) -> None:
    """Write ID.yaml in this folder, a commented protocol to edit.

    Args:
        protocol_id: The new protocol's id, such as my_game.
    """
    try:
        path = Path(f"{safe_name(protocol_id)}.yaml")
    except ValueError as error:
        raise InputError(f"{error}.") from error
    if protocol_id.casefold() in (ALL, *protocol_index()):
        raise InputError(f"The id {protocol_id!r} is taken by the bundled protocols. Choose another.")
    template = files("silab.designs").joinpath("protocol_template.yaml").read_text(encoding="utf-8")
    try:
        with path.open("x", encoding="utf-8") as file:
            file.write(template.replace("NEW_ID", protocol_id))
    except FileExistsError as error:
        raise InputError(f"{path} already exists. Edit it, or choose another id.") from error
    print(f"Wrote {path}. Edit it, then run: silab protocols check {path}")


@app.command
def check(*protocols: str) -> None:
    """Check that protocols can be run and scored.

    Args:
        protocols: Files or ids. By default, every bundled protocol.
    """
    faults = []
    for name in protocols or [ALL]:
        try:
            for protocol in select_protocols([name]):
                print(plain(f"{protocol['protocol_id']}: ok. Human results: {_scored_on(protocol)}."))
        except InputError as error:
            faults.append(str(error))
    if faults:
        raise InputError("\n".join(faults))
    select_protocols(protocols)  # files that pass alone may still share an id


@app.command
def export(*protocols: str, format: Literal["jsonl", "json"] = "jsonl") -> None:
    """Write the flat data set to stdout, a row for each protocol.

    Args:
        protocols: Files or ids. By default, every bundled protocol.
        format: JSON Lines, or one JSON list.
    """
    chosen = select_protocols(protocols or [ALL])
    if format == "json":
        print_json([flat_row(protocol) for protocol in chosen])
    else:
        print(flat_lines(chosen), end="")


def _scored_on(protocol: Protocol) -> str:
    effect = protocol["effect"]
    has = {
        "level": any(anchor and anchor["mean"] is not None for anchor in protocol["anchors"].values()),
        "effect": effect and (effect.get("mean_diff") or effect.get("cohen_d")),
    }
    return " and ".join(kind for kind, present in has.items() if present) or "none, so it gets no score"


def _listing(protocol: Protocol) -> list[str]:
    conditions = ", ".join(condition["condition_id"] for condition in protocol["conditions"])
    kind = "core" if protocol["core"] else "extra"
    return [protocol["protocol_id"], kind, protocol["domain"], conditions, _scored_on(protocol)]


def _described(protocol: Protocol) -> Iterator[Block]:
    response = protocol["response"]
    about = {
        "Source": protocol["source"],
        "Procedure": protocol["procedure"],
        "Setting": protocol.get("setting", ""),
        "Scored value": f"{number_text(response['min'])} to {number_text(response['max'])}",
        "Unit": response["unit"],
        "Shape": protocol["shape"],
        "Notes": protocol["notes"],
    }
    yield Notes(f"{protocol['name']} ({protocol['protocol_id']})", _labelled(about))
    for condition in protocol["conditions"]:
        name = condition["condition_id"]
        yield Notes(f"Condition {name}: {condition['label']}", condition["prompt"].splitlines())
        if anchor := protocol["anchors"].get(name):
            yield _human_result(f"Human result in {name}", {"Mean": anchor["mean"], "SD": anchor.get("sd")}, anchor)
    if effect := protocol["effect"]:
        sizes = {"Difference": effect.get("mean_diff"), "Cohen's d": effect.get("cohen_d")}
        yield _human_result(f"Human effect, {effect['a']} minus {effect['b']}", sizes, effect)


def _human_result(title: str, figures: dict[str, float | None], result: Anchor | ProtocolEffect) -> Notes:
    about = {name.capitalize(): result.get(name) for name in ("n", "confidence", "source", "note")}
    return Notes(title, _labelled({**figures, **about}))


def _labelled(facts: Mapping[str, object]) -> list[str]:
    return [f"{label}: {value}" for label, value in facts.items() if value not in (None, "")]
