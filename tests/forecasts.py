"""Made-up experiments whose truth a scripted forecaster can read from their texts."""

import csv
import json
import random
import re
from pathlib import Path

from silab.bank.checks import load_check
from tests.languages.english import instructions_in_english
from tests.scripted import say, subject

TESTS = Path(__file__).parent  # not from conftest, which only a main thread can import
APOLOGY = TESTS / "released" / "inputs" / "apology.yaml"
CASES = TESTS / "cases"
LINE = re.compile(r"^([A-Z]\d+): (?:version \w, )?question \d+, (\d+) (.*)$", re.MULTILINE)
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


def says(numbers_for, doubt):
    """A script for designs of one question. `numbers_for` is given each version's text. It passes the check."""

    def script(request):
        texts = {}
        for names, text in re.findall(r'<version name="([A-Z, ]+)">(.*?)</version>', request.prompt, re.DOTALL):
            texts |= {name: texts.get(name, "") + text for name in names.split(", ")}
        entries = good_check(request.prompt)
        for id_, count, sort in LINE.findall(request.prompt):
            numbers = [doubt] * int(count) if id_[0] == "Q" else numbers_for(texts.get(id_[0], ""))
            if baseline := re.search(r"minus that of version (\w)", sort):
                numbers = [numbers[0] - numbers_for(texts[baseline[1]])[0]]
            entries.append({"id": id_, "numbers": numbers})
        return say(json.dumps(reply_of(request.prompt, entries)))

    return script


def _as_many_as_the_lever(text):
    yes = int(next(iter(re.findall(r"A lever at (\d+)", text)), 50))
    return [yes, 100 - yes]


reads_the_lever = says(_as_many_as_the_lever, doubt=5)


def reply_of(prompt, entries):
    """With the code that a pasted prompt asks for."""
    code = re.search(r'Add "code": "(\w+)"', prompt)
    return {"code": code[1], "forecasts": entries} if code else {"forecasts": entries}


def check_ids(prompt):
    return re.findall(r"^(X\d+): ", prompt, re.MULTILINE)


def good_check(prompt):
    """The entries of a forecaster who is a point or two from what people did."""
    experiments = dict(zip(load_check().ids, load_check().experiments, strict=True))
    return [
        {"id": id_, "numbers": [experiments[id_].people[0].mean + 1, experiments[id_].people[1].mean - 1, 5, 5]}
        for id_ in check_ids(prompt)
    ]


def passing_forecast(prompt, draw):
    """Random for the study, and good for the check."""
    entries = [entry for entry in random_forecast(prompt, draw)["forecasts"] if entry["id"][0] != "X"]
    return reply_of(prompt, [*entries, *good_check(prompt)])


def passes_check(request):
    if not check_ids(request.prompt):
        return subject(request)
    return say(json.dumps(passing_forecast(request.prompt, random.Random(request.prompt))))


def random_forecast(prompt, draw):
    entries, prompt = [], instructions_in_english(prompt)
    for id_, count, sort in LINE.findall(prompt):
        numbers = [100 * draw.random() for _ in range(int(count))]
        if id_[0] == "Q":
            numbers = [2 + number / 10 for number in numbers]
        elif "minus that" in sort:
            numbers = [(numbers[0] - 50) / (2500 if "not in points" in sort else 25)]
        elif "add up" in sort:
            numbers = [100 * number / sum(numbers) for number in numbers]
        elif "rising" in sort:
            low, high = (re.findall(rf"{end} (-?[\d.]+)", sort) for end in ("from", "up to"))
            width = float(high[0]) - float(low[0]) if low and high else 100
            start = float(low[0]) if low else float(high[0]) - width if high else 0
            numbers = sorted(start + width * number / 100 for number in numbers)
        entries.append({"id": id_, "numbers": numbers})
    for id_ in check_ids(prompt):
        levels = [draw.uniform(0, 100), draw.uniform(0, 100)]
        entries.append({"id": id_, "numbers": [*levels, draw.uniform(2, 12), draw.uniform(2, 12)]})
    return reply_of(prompt, entries)


def json_of(done):
    assert done.code == 0, done.err
    return json.loads(done.out)
