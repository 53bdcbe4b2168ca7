"""People with planted utilities, who buy at a price or choose among plans, and forecasters who know them."""

import json
import re
from itertools import product

import numpy as np
import pandas
from scipy.special import expit, softmax

from tests.forecasts import LINE, good_check
from tests.scripted import say

PRICES = {"p5": 4.99, "p8": 7.99, "p10": 9.99, "p13": 12.99, "p15": 14.99, "p20": 19.99}
PLAN_LEVELS = {
    "price": ["$5", "$10", "$15"],
    "devices": ["one device", "all devices"],
    "support": ["email", "live chat"],
}
WORTH = {"all devices": 4.0, "live chat": 1.5}  # in dollars


def demand_at(price):
    """Revenue is highest at $7.99."""
    return expit(2.6 - 0.3 * np.asarray(price))


def buyers(path, each, draw):
    """Answers to prices.yaml."""
    levels = np.repeat(list(PRICES), each)
    buys = draw.random(len(levels)) < demand_at([PRICES[level] for level in levels])
    answers = np.where(
        buys, draw.choice(["Probably", "Definitely"], len(buys)), draw.choice(["Definitely not", "Might"], len(buys))
    )
    pandas.DataFrame({"price": levels, "buy": answers}).to_csv(path, index=False)
    return path


def plan_utility(price, devices, support, per_dollar=0.25):
    """From the places of its levels. Choosing none has a utility of zero."""
    return 1.2 + per_dollar * (WORTH["all devices"] * devices + WORTH["live chat"] * support - 5 * (price + 1))


def plan_choices(people, draw, per_dollar=0.25):
    """Of plans.yaml, by the logit model: a row for each profile."""
    shape = people * 4, 3
    levels = {name: draw.integers(len(its), size=shape) for name, its in PLAN_LEVELS.items()}
    utilities = np.column_stack([plan_utility(*levels.values(), per_dollar), np.zeros(shape[0])])
    picks = (utilities + draw.gumbel(size=utilities.shape)).argmax(axis=1)
    task, profile = np.indices(shape).reshape(2, -1)
    shown = {name: np.array(PLAN_LEVELS[name])[places.ravel()] for name, places in levels.items()}
    places = {"respondent": task // 4, "task": task % 4 + 1, "profile": profile + 1}
    return pandas.DataFrame({**places, **shown, "buy": (picks[task] == profile) * 1})


SCRIPT = """Qualtrics.SurveyEngine.addOnload(function() {
var featurearray = {"Price": ["low", "high"], "Size": ["small", "large"]};
var restrictionarray = [];
var names = Math.random() < 0.5 ? ["Price", "Size"] : ["Size", "Price"];
for (var task = 1; task <= 2; task++) for (var row = 1; row <= 2; row++) {
  Qualtrics.SurveyEngine.setEmbeddedData("K-" + task + "-" + row, names[row - 1]);
  for (var at = 1; at <= 2; at++) Qualtrics.SurveyEngine.setEmbeddedData(
    "K-" + task + "-" + at + "-" + row, featurearray[names[row - 1]][Math.floor(Math.random() * 2)]);
}});"""


def scripted_conjoint():
    """Task 2 lists its options backwards, and task 1 comes again with its profiles swapped."""

    def task(number, profiles=(1, 2), options=("Flat A", "Flat B")):
        cells = [[f"K-{number}-{row}", *(f"K-{number}-{at}-{row}" for at in profiles)] for row in (1, 2)]
        rows = "".join("<tr>" + "".join(f"<td>${{e://Field/{one}}}</td>" for one in its) + "</tr>" for its in cells)
        return {
            "QuestionText": f"Which?<table><tr><td>Trait</td><td>Flat A</td><td>Flat B</td></tr>{rows}</table>",
            "QuestionType": "MC",
            "Selector": "SAVR",
            "Choices": {str(at): {"Display": one} for at, one in enumerate(options, start=1)},
        }

    questions = [
        {"QuestionText": "Welcome.", "QuestionType": "DB", "Selector": "TB", "QuestionJS": SCRIPT},
        task(1),
        task(2, options=("Flat B", "Flat A")),
        task(1, profiles=(2, 1)),
    ]
    ids = [f"QID{at}" for at in range(1, len(questions) + 1)]
    blocks = [{"ID": f"BL_{id_}", "BlockElements": [{"Type": "Question", "QuestionID": id_}]} for id_ in ids]
    flow = [{"Type": "Block", "ID": one["ID"], "FlowID": f"FL_{one['ID']}"} for one in blocks]
    elements = [{"Element": "BL", "Payload": blocks}, {"Element": "FL", "Payload": {"Type": "Root", "Flow": flow}}]
    for id_, one in zip(ids, questions, strict=True):
        payload = {"DataExportTag": id_.replace("ID", ""), **one}
        elements.append(
            {
                "Element": "SQ",
                "PrimaryAttribute": id_,
                "Payload": payload,
            }
        )
    return {"SurveyEntry": {"SurveyName": "Flats"}, "SurveyElements": elements}


def states(mean_of, doubt=2):
    """`mean_of` is given a level, and the levels whose profiles are to be left out."""

    def script(request):
        entries = good_check(request.prompt)
        for id_, _, asked in LINE.findall(request.prompt):
            levels, _, without = (re.findall(r'"(.*?)"', part) for part in asked.partition("leave out"))
            entries.append({"id": id_, "numbers": [mean_of(level, without) for level in levels] or [doubt] * 2})
        return say(json.dumps({"forecasts": entries}))

    return script


def of_plans(level, _):
    places = np.array(list(product(*(range(len(levels)) for levels in PLAN_LEVELS.values()))))
    tasks = np.array(list(product(plan_utility(*places.T), repeat=3)))
    chosen = softmax(np.column_stack([tasks, np.zeros(len(tasks))]), axis=1)[:, 0].reshape(len(places), -1).mean(axis=1)
    return 100 * chosen[[level in profile for profile in product(*PLAN_LEVELS.values())]].mean()
