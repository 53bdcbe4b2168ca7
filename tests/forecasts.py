"""Made-up experiments whose truth a scripted forecaster can read from their texts."""

import csv
import json
import random
import re
from pathlib import Path

from tests.conftest import ROOT
from tests.languages.english import instructions_in_english
from tests.scripted import say

APOLOGY = ROOT / "tests" / "released" / "inputs" / "apology.yaml"
OFFER = """
title: Secret title
factors:
  secret_factor: {secret_low: A lever at 40., secret_high: A lever at 70.}
vignette: "{secret_factor}"
questions:
  - {id: secret_id, text: "Do you agree?", options: [Yes, No]}
"""


def write_toplines(path, studies=12, seed=0):
    """People say Yes about half as far from 50% as the lever stands."""
    draw = random.Random(seed)
    with Path(path).open("w", newline="") as file:
        write = csv.writer(file).writerow
        write(["study", "question", "condition", "option", "share", "n"])
        for study in range(studies):
            for lever in draw.sample(range(10, 90), 3):
                yes = round(50 + (lever - 50) / 2 + draw.gauss(0, 3), 1)
                start = [f"study{study}", f"Topic{study}, item{study}?", f"A lever at {lever}."]
                write([*start, "Yes", yes, 1234])
                write([*start, "No", round(100 - yes, 1), 1234])
    return path


def reads_the_lever(request):
    """As many say Yes as the lever stands at."""
    levers = dict(re.findall(r'<version name="(\w)">\nA lever at (\d+)', request.prompt))
    ids = re.findall(r"^([A-Z]\d+): ", request.prompt, re.MULTILINE)
    entries = [{"id": id_, "numbers": [yes := int(levers[id_[0]]), 100 - yes]} for id_ in ids]
    return say(json.dumps({"forecasts": entries}))


def random_forecast(prompt, draw):
    entries, prompt = [], instructions_in_english(prompt)
    for id_, count, sort in re.findall(r"^([A-Z]\d+): .*question \d+, (\d+) (.*)$", prompt, re.MULTILINE):
        numbers = [100 * draw.random() for _ in range(int(count))]
        if "add up" in sort:
            numbers = [100 * number / sum(numbers) for number in numbers]
        elif "rising" in sort:
            low, high = (re.findall(rf"{end} (-?[\d.]+)", sort) for end in ("from", "up to"))
            numbers = sorted(float(low[0]) + one if low else float(high[0]) - one if high else one for one in numbers)
        entries.append({"id": id_, "numbers": numbers})
    return {"forecasts": entries}


def json_of(done):
    assert done.code == 0, done.err
    return json.loads(done.out)
