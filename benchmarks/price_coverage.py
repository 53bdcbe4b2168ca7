"""How often the intervals of curves, best prices and values in money hold what was planted.

python -m benchmarks.price_coverage [STUDIES] [people | pilots | forecasts]

People's answers are read from a file. Pilots and forecasts are real runs on the scripted server.
"""

import math
import os
import random
import re
import sys
import tempfile
from collections import defaultdict
from collections.abc import Callable, Iterator, Sequence
from pathlib import Path
from statistics import fmean
from typing import Any

import numpy as np
from numpy.random import Generator
from scipy.special import softmax

import silab
from silab.analyses.base import Case
from silab.analyses.curves.analysis import Curves
from silab.analyses.curves.results import AmountFigures
from silab.designs.questionnaires import read_design
from tests.choosing import PLAN_LEVELS, PRICES, WORTH, buyers, demand_at, of_plans, plan_choices, plan_utility, states
from tests.forecasts import CASES, says
from tests.repeated import answering, table_in
from tests.scripted import KEY, Request, ScriptedClaude, answer

PLANS = CASES / "plans.yaml"
PRICE_TEST = Path("prices.yaml")  # it is written in the working folder, with its `buys`
PRICE_DOUBT, PLAN_DOUBT = 4, 3  # in points, by which the forecaster says that it misses a difference, and does
MEAN_FOR_A_SHARE = 2.5 / 4  # points of the scale's mean, for each point of demand


def holds(interval: Sequence[float] | None, truth: float) -> bool:
    return interval is not None and interval[0] <= truth <= interval[1]


def judged(found: AmountFigures) -> Iterator[tuple[str, float]]:
    prices = np.array(list(PRICES.values()))
    shares = demand_at(prices)
    means = 4.5 * shares + 2 * (1 - shares)
    for curve, demand in zip(found["curves"], found["demand"], strict=True):
        for point, price, mean, share in zip(curve["points"], demand["prices"], means, shares, strict=True):
            yield "curve", holds(point["interval"], mean)
            yield "demand and revenue", holds(price["demand"]["interval"], share)
        yield "trend", holds(curve["slope"]["interval"], np.polyfit(prices, means, 1)[0])
        yield "best price", holds(demand["best_range"], prices[(prices * shares).argmax()])
        yield "prices ruled out", 1 - fmean(price["could_be_best"] for price in demand["prices"])
    for worth in found["worth"]:
        yield "has values", bool(worth["values"])
        for value in worth["values"]:
            yield "values in money", holds(value["interval"], WORTH[value["level"]])


def of_people(design: Path, size: int, draw: Generator) -> AmountFigures:
    path = Path("people.csv")
    if design == PLANS:
        plan_choices(size, draw).to_csv(path, index=False)
    else:
        buyers(path, size, draw)
    return Curves().run(Case.of_people(read_design(design).whole().design(), path))


def run_on(script: Callable[[Request], Any], command: Any, design: Path, **flags: int) -> AmountFigures:
    with ScriptedClaude(script, keep=False) as server, tempfile.TemporaryDirectory() as folder:
        run = command(design, model="haiku", base_url=server.url, out=Path(folder, "run"), **flags)
        found: AmountFigures = run.summary["amounts"]
        return found


def price_in(text: str) -> float:
    return float(re.findall(r"\$([\d.]+) a month", text)[0])


def of_a_pilot(design: Path, size: int, seeds: Generator) -> AmountFigures:
    seed = int(seeds.integers(10**6))

    def buys(request: Request) -> Any:
        draw = random.Random(f"{seed} {request.system} {request.prompt}")
        is_buyer = draw.random() < demand_at(price_in(request.system + request.prompt))
        return answer(draw.choice(["Probably", "Definitely"] if is_buyer else ["Definitely not", "Might"]))

    def chooses(page: str, _: object, request: Request) -> list[str]:
        draw = random.Random(f"{seed} {request.system} {request.prompt}")
        places = ([levels.index(plan[name]) for name, levels in PLAN_LEVELS.items()] for plan in table_in(page))
        chances = softmax([*(plan_utility(*own) for own in places), 0])
        return draw.choices(["A", "B", "C", "None of these"], chances.tolist())

    script, n = (answering(chooses), size) if design == PLANS else (buys, size * len(PRICES))
    return run_on(script, silab.pilot, design, n=n, seed=seed)


def of_a_forecast(design: Path, _: int, seeds: Generator) -> AmountFigures:
    """Its errors at the prices are independent, although silab takes them to drift. One more is shared by all."""
    seed = int(seeds.integers(10**6))
    draw = random.Random(seed)
    sd = PRICE_DOUBT / MEAN_FOR_A_SHARE / math.sqrt(2)
    shared = draw.gauss(0, sd)

    def shares(text: str) -> list[float]:
        share = float(np.clip(100 * demand_at(price_in(text)) + shared + draw.gauss(0, sd), 0, 100))
        return [(100 - share) / 2, 0, (100 - share) / 2, share / 2, share / 2]

    def marginal_mean(level: str, without: list[str]) -> float:
        return float(of_plans(level, without)) + draw.gauss(0, PLAN_DOUBT / math.sqrt(2))

    script = states(marginal_mean, PLAN_DOUBT) if design == PLANS else says(shares, PRICE_DOUBT)
    return run_on(script, silab.forecast, design, seed=seed)


# A size is the people at each price, or in the conjoint.
ROUTES = {
    "people": (of_people, [(PRICE_TEST, 30), (PRICE_TEST, 200), (PLANS, 30), (PLANS, 200)]),
    "pilots": (of_a_pilot, [(PRICE_TEST, 30), (PLANS, 40)]),
    "forecasts": (of_a_forecast, [(PRICE_TEST, 1), (PLANS, 1)]),
}


def main(studies: int, route: str) -> None:
    study, rows = ROUTES[route]
    with tempfile.TemporaryDirectory() as folder:
        os.chdir(folder)
        os.environ.update(ANTHROPIC_API_KEY=KEY, SILAB_HOME=folder)
        PRICE_TEST.write_text((CASES / "prices.yaml").read_text() + "\nanalysis: {buys: [Probably, Definitely]}\n")
        for design, size in rows:
            draw, results = np.random.default_rng(size), defaultdict(list)
            for _ in range(studies):
                for name, result in judged(study(design, size, draw)):
                    results[name].append(result)
            shares = ", ".join(f"{name} {fmean(own):.1%}" for name, own in results.items())
            print(design.stem, size, shares, flush=True)


if __name__ == "__main__":
    main(int(sys.argv[1]) if sys.argv[1:] else 500, sys.argv[2] if sys.argv[2:] else "people")
