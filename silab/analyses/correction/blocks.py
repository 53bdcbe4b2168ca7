"""The result of `silab correct` as blocks."""

from silab.analyses.correction.figures import Corrected
from silab.display.blocks import Block, Notes, Table
from silab.display.formats import figure, number, span
from silab.populations.packs import GENERATED_NOTE

_SOURCES = {"protocol_id": "protocol", "elicit": "elicitation", "human": "people from"}


def correction_blocks(result: Corrected) -> list[Block]:
    estimates = {"human only": result["human_only"], "simulated only": result["simulated_only"]}
    rows = [
        [
            label,
            number(estimated["estimate"]),
            span(estimated["interval"], number) if estimated["interval"] else "none: no answer varies",
        ]
        for label, estimated in {**estimates, "corrected": result["corrected"]}.items()
    ]
    return [Table(_title(result), ["", "estimate", "95% interval"], rows), Notes("", _lines(result))]


def _title(result: Corrected) -> str:
    what = f"Share answering {' or '.join(result['share_of'])}" if result["share"] else "Mean"
    names = " minus ".join(condition["condition"] for condition in result["conditions"] if condition["condition"])
    asked = result["questions"]  # two are named as its conditions
    what += f" {'to' if result['share'] else 'of'} {asked[0]}" if len(asked) == 1 and asked[0] != names else ""
    return ", ".join(
        filter(None, [what, names, "paired by person" * result["paired"], "weighted" * result["weighted"]])
    )


def _lines(result: Corrected) -> list[str]:
    worth, source = int(result["worth"]), result["provenance"]
    added = f"about {worth:,} more {'person' if worth == 1 else 'people'}" if worth else "no more people"
    sizes = [
        f"{condition['people']:,} people among {condition['personas']:,} personas" + (f" in {name}" if name else "")
        for condition in result["conditions"]
        for name in [condition["condition"]]
    ]
    ranges = [f"{name} {low:g} to {high:g}" for name, (low, high) in result["ranges"].items()]
    settings = [f"{_SOURCES.get(name, name)} {value}" for name, value in source.items() if isinstance(value, str)]
    return [
        f"The simulation was worth {added}, beside your {result['people']:,}.",
        f"Its weight, from 0 (ignored) to 1, is {' and '.join(map(figure, result['weights']))}.",
        "The simulated-only interval allows for no bias of the model's. The corrected one does, provided that your"
        " people are a random sample of the personas.",
        f"From {', and '.join(sizes)}. Values: {', '.join(ranges)}.",
        f"Sources: {', '.join(settings)}.",
        *([GENERATED_NOTE] if source["generated"] else []),
        *result["warnings"],
    ]
