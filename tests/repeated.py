"""Designs in which a subject answers several times, and scripted subjects with planted effects."""

import json
import random
import re

from tests.scripted import say, slots_of, subject

FARES = {
    "title": "Three fares, within subjects",
    "factors": {"fare": {"levels": {"low": "$1", "middle": "$2", "high": "$4"}, "assign": "within"}},
    "analysis": {"control": {"fare": "low"}},
    "flow": [
        {
            "repeat": "fare",
            "do": [
                {
                    "id": "fair",
                    "text": "A bus ride will cost {fare}. How fair is that?",
                    "scale": ["Unfair", "Neither", "Fair"],
                }
            ],
        }
    ],
}
CANDIDATES = {
    "attributes": {"age": [35, 55, 75], "gender": ["man", "woman"], "job": ["teacher", "farmer", "retired judge"]},
    "forbid": [{"age": 35, "job": "retired judge"}],
    "tasks": 4,
    "ask": "Which candidate would you vote for?",
}


def last_page(request):
    return request.prompt.rpartition("--- Page")[2]


def table_in(page):
    """Each profile's levels, by attribute."""
    rows = [line.strip("| ").split(" | ") for line in page.splitlines() if " | " in line][1:]
    return [{row[0]: row[place] for row in rows} for place in range(1, len(rows[0]))]


def answering(respond):
    """A script from `respond(page, draw, request)`, which gives the last page's answers in order."""

    def script(request):
        if not request.schema or "answers" not in request.schema["properties"]:
            return subject(request)
        given = respond(last_page(request), random.Random(request.system + request.prompt), request)
        if given is None:
            return subject(request)
        pairs = zip(slots_of(request.prompt), given, strict=True)
        return say(json.dumps({"answers": [{"id": id_, "answer": [str(one)]} for id_, one in pairs]}))

    return script


def voter(worth):
    """Chooses so that each level's AMCE is its `worth`, as long as those add up to under a half."""

    def respond(page, draw, request):
        if " | " not in page:
            return None
        first, second = (sum(worth.get(level, 0) for level in one.values()) for one in table_in(page))
        return [re.findall(r"^- (.+)$", page, re.MULTILINE)[draw.random() >= 0.5 + first - second]]

    return answering(respond)


def rider(fair, first=0.0):
    """Calls a fare Fair with its chance in `fair`, and `first` more often on the first page. Otherwise Unfair."""

    def respond(page, draw, request):
        chance = fair[re.search(r"\$\d", page)[0]] + first * page.startswith(" 1 ")
        return ["Fair" if draw.random() < chance else "Unfair"]

    return answering(respond)
