"""How often the intervals of curves, best prices and values in money hold what was planted in simulated people.

python -m benchmarks.price_coverage [STUDIES]
"""

import sys
import tempfile
from collections import defaultdict
from collections.abc import Iterator, Sequence
from pathlib import Path
from statistics import fmean

import numpy as np
from numpy.random import Generator

from silab.analyses.base import Case
from silab.analyses.curves.analysis import Curves
from silab.designs.model import Design
from silab.designs.questionnaires import read_design
from tests.choosing import PRICES, WORTH, buyers, demand_at, plan_choices

CASES = Path(__file__).parents[1] / "tests" / "cases"


def holds(interval: Sequence[float] | None, truth: float) -> bool:
    return interval is not None and interval[0] <= truth <= interval[1]


def price_test(design: Design, path: Path, each: int, draw: Generator) -> Iterator[tuple[str, float]]:
    found = Curves().run(Case.of_people(design, buyers(path, each, draw)))
    (curve,), (demand,) = found["curves"], found["demand"]
    prices = np.array(list(PRICES.values()))
    shares = demand_at(prices)
    means = 4.5 * shares + 2 * (1 - shares)
    for point, price, mean, share in zip(curve["points"], demand["prices"], means, shares, strict=True):
        yield "curve", holds(point["interval"], mean)
        yield "demand and revenue", holds(price["demand"]["interval"], share)
    yield "trend", holds(curve["slope"]["interval"], np.polyfit(prices, means, 1)[0])
    yield "best price", holds(demand["best_range"], prices[(prices * shares).argmax()])
    yield "prices ruled out", 1 - fmean(price["could_be_best"] for price in demand["prices"])


def conjoint(design: Design, path: Path, people: int, draw: Generator) -> Iterator[tuple[str, float]]:
    plan_choices(people, draw).to_csv(path, index=False)
    (worth,) = Curves().run(Case.of_people(design, path))["worth"]
    yield "has values", bool(worth["values"])
    for value in worth["values"]:
        yield "values in money", holds(value["interval"], WORTH[value["level"]])


def main(studies: int) -> None:
    with tempfile.TemporaryDirectory() as folder:
        written, path = Path(folder, "prices.yaml"), Path(folder, "people.csv")
        written.write_text((CASES / "prices.yaml").read_text() + "\nanalysis: {buys: [Probably, Definitely]}\n")
        prices, plans = (read_design(file).whole().design() for file in (written, CASES / "plans.yaml"))
        rows = [(price_test, prices, 30), (price_test, prices, 200), (conjoint, plans, 30), (conjoint, plans, 200)]
        for study, design, size in rows:
            draw, results = np.random.default_rng(size), defaultdict(list)
            for _ in range(studies):
                for name, result in study(design, path, size, draw):
                    results[name].append(result)
            print(study.__name__, size, ", ".join(f"{name} {fmean(own):.1%}" for name, own in results.items()))


if __name__ == "__main__":
    main(int(sys.argv[1]) if sys.argv[1:] else 500)
