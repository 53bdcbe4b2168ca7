"""The script by which Qualtrics draws a conjoint's profiles, into the Conjoint Survey Design Tool's fields."""

import json
import math
from itertools import product

from silab.designs.flows.model import ProfileDraw
from silab.display.page import render
from silab.display.qsf.texts import escaped, refusal

MOST_RESTRICTIONS = 5000


def profile_script(draw: ProfileDraw) -> str:
    """Names and levels are piped into a page, so the script holds them as HTML."""
    names = {name: escaped(name.replace("_", " ")) for name in draw.attributes}
    features = {names[name]: list(map(escaped, levels)) for name, levels in draw.attributes.items()}
    if sum(math.prod(map(len, rule.values())) for rule in draw.forbid) > MOST_RESTRICTIONS:
        raise refusal(f"A conjoint that forbids over {MOST_RESTRICTIONS:,} combinations", "Shorten its `forbid`.")
    restrictions = []
    for rule in draw.forbid:
        for levels in product(*rule.values()):
            restrictions.append([[names[name], escaped(level)] for name, level in zip(rule, levels, strict=True)])
    return render(
        "profiles.js",
        draw=draw,
        attributes=json.dumps(list(features)),
        features=json.dumps(features),
        restrictions=json.dumps(restrictions),
    )
