"""Protocols as the flat data set that Silicon Subjects describes."""

import json
from collections.abc import Iterable, Mapping

from silab.scoring.protocol import Protocol


def flat_row(protocol: Protocol) -> dict[str, object]:
    """A row of the flat data set: the fields of Silicon Subjects, and no others."""

    def only(record: Mapping[str, object], *fields: str) -> dict[str, object]:
        return {field: record.get(field) for field in fields}

    anchors, effect = protocol["anchors"], protocol["effect"]
    return {
        **only(protocol, "protocol_id", "name", "domain", "paradigm", "source"),
        "response": only(protocol["response"], "type", "min", "max", "unit"),
        "conditions": [only(condition, "condition_id", "label", "prompt") for condition in protocol["conditions"]],
        "anchors": {
            name: only(anchor, "mean", "sd", "confidence", "note") for name, anchor in anchors.items() if anchor
        },
        "effect": effect and only(effect, "a", "b", "mean_diff", "cohen_d", "confidence", "source", "note"),
        **only(protocol, "shape", "notes"),
    }


def flat_lines(protocols: Iterable[Protocol]) -> str:
    """The flat data set as JSON Lines."""
    return "".join(f"{json.dumps(flat_row(protocol))}\n" for protocol in protocols)
