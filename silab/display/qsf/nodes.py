"""The elements of a survey flow, as Qualtrics's file has them."""

import re
from collections.abc import Iterator, Mapping
from typing import Any

Node = dict[str, Any]


def embedded_data(fields: Mapping[str, str | None]) -> Node:
    """A field with no value is set by the survey's link, or by a script."""
    entries = []
    for name, value in fields.items():
        entry = {"Description": name, "Type": "Recipient", "Field": name, "VariableType": "String"}
        if value is not None:
            entry |= {"Type": "Custom", "Value": value}
        entries.append({**entry, "DataVisibility": [], "AnalyzeText": False})
    return {"Type": "EmbeddedData", "EmbeddedData": entries}


def group(name: str, nodes: list[Node]) -> Node:
    return {"Type": "Group", "Description": name, "Flow": nodes}


def randomizer(arms: list[Node], pick: int, *, even: bool = True) -> Node:
    return {"Type": "BlockRandomizer", "SubSet": pick, "EvenPresentation": even, "Flow": arms}


def branch(name: str, logic: Node, nodes: list[Node]) -> Node:
    return {"Type": "Branch", "Description": name, "BranchLogic": logic, "Flow": nodes}


def ending(flag: str, link: str = "") -> Node:
    options = {"Advanced": "true", "SurveyTermination": "DefaultMessage", "ResponseFlag": flag}
    if link:
        options |= {"SurveyTermination": "Redirect", "EOSRedirectURL": link}
    return {"Type": "EndSurvey", "EndingType": "Advanced", "Options": options}


def children(node: Node) -> list[Node]:
    inside = node.get("Flow") or []
    return list(inside.values()) if isinstance(inside, dict) else inside


def every_node(node: Node) -> Iterator[Node]:
    yield node
    for child in children(node):
        yield from every_node(child)


def number_flow(root: Node, new: list[Node]) -> None:
    """Gives the new elements ids that the flow has never used."""
    used = (re.fullmatch(r"FL_(\d{1,9})", str(node.get("FlowID"))) for node in every_node(root))
    properties = root.get("Properties") or {}
    counted = str(properties.get("Count"))
    last = max([int(counted) if counted.isdecimal() else 0, *(int(found[1]) for found in used if found)])
    for node in (node for top in new for node in every_node(top)):
        last += 1
        node["FlowID"] = f"FL_{last}"
    root["Properties"] = {**properties, "Count": last}
