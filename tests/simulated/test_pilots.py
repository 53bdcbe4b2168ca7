"""A pilot's intervals, warnings and sample sizes, against a known truth."""

import json
from collections import Counter
from functools import cache

import numpy as np
import pytest
from scipy import stats
from statsmodels.stats.proportion import proportion_confint

from benchmarks.pilot_skew import AMOUNTS, measure
from benchmarks.small_plans import ANSWERS, planned_and_found
from silab.analyses.toplines.doubts import DoubtKind, _skew, _unequal
from silab.analyses.toplines.figures import answer_figures
from silab.analyses.toplines.tally import QuestionTally
from silab.designs.questionnaires import read_design
from silab.evidence.subjects import observe
from silab.journal.answers import Response
from silab.recipes.job import Settings
from silab.recipes.pilot import PilotOptions
from silab.stats.cells import Measured, contrast, interval_despite_loss, mean_interval
from silab.stats.power import people_a_cell
from silab.stats.shares import unequal_loss_p, wilson
from tests.simulated.chance import assert_seldom

RUNS = 600
SCALE = np.arange(1.0, 6)
LABELS = list("ABCDE")


def discrete(values, shares):
    return lambda draw, n: draw.choice(values, n, p=shares), float(np.dot(values, shares)), (values[0], values[-1])


# Each is a way to draw answers, their true mean, and the ends of their scale.
POPULATIONS = {
    "even": discrete(SCALE, [0.2] * 5),
    "a few at the far end": discrete(SCALE, [0.1, 0, 0, 0.3, 0.6]),
    "nearly all at the top": discrete(SCALE, [0.02, 0.02, 0.03, 0.08, 0.85]),
    "97% yes": discrete([0.0, 1.0], [0.03, 0.97]),
    "half yes": discrete([0.0, 1.0], [0.5, 0.5]),
    "normal": (lambda draw, n: draw.normal(size=n), 0, None),
    "exponential": (lambda draw, n: draw.exponential(size=n), 1, None),
}
every_population = pytest.mark.parametrize("population", POPULATIONS)


def cell(values, ends, weights=None, first=0):
    return Measured(values, np.ones(len(values)) if weights is None else weights, first + np.arange(len(values)), ends)


def coverage(intervals, truth):
    return np.mean([low <= truth <= high for low, high in intervals])


@pytest.mark.parametrize(("share", "n"), [(0.97, 100), (0.995, 30), (0.99, 100), (0.9, 20), (0.5, 15), (0.2, 400)])
def test_wilsons_interval_covers_a_share_exactly(share, n):
    covers = [low <= share <= high for low, high in (wilson(count / n, n) for count in range(n + 1))]
    assert 0.93 <= stats.binom.pmf(range(n + 1), n, share) @ covers < 0.999


def test_a_share_of_single_answers_has_wilsons_interval():
    found = mean_interval(cell(np.repeat([1.0, 0.0], [30, 10]), (0, 1)))
    assert found == pytest.approx(proportion_confint(30, 40, method="wilson"))


@every_population
@pytest.mark.parametrize(("n", "weighted"), [(20, False), (100, False), (15, True)])
def test_a_mean_or_share_is_covered(population, n, weighted):
    (answers, truth, ends), draw = POPULATIONS[population], np.random.default_rng(0)
    cells = (cell(answers(draw, n), ends, draw.lognormal(size=n) if weighted else None) for _ in range(RUNS))
    assert coverage(map(mean_interval, cells), truth) >= 0.93


def test_a_share_is_covered_where_the_heavy_personas_differ():
    draw = np.random.default_rng(0)

    def interval():
        heavy = draw.random(60) < 0.2
        return mean_interval(cell(1.0 * (draw.random(60) < np.where(heavy, 0.5, 0.05)), (0, 1), 1 + 4.0 * heavy))

    assert coverage((interval() for _ in range(RUNS)), (0.2 * 5 * 0.5 + 0.8 * 0.05) / 1.8) >= 0.93


@every_population
@pytest.mark.parametrize("sizes", [(3, 50), (10, 100)])
def test_an_effect_between_unequal_cells_is_covered(population, sizes):
    (answers, _, ends), draw = POPULATIONS[population], np.random.default_rng(0)
    found = [
        contrast([(1, cell(answers(draw, sizes[0]), ends)), (-1, cell(answers(draw, sizes[1]), ends, first=200))])
        for _ in range(RUNS)
    ]
    assert coverage((one["interval"] for one in found), 0) >= 0.93
    assert [one["p"] < 0.05 for one in found] == [not one["interval"][0] <= 0 <= one["interval"][1] for one in found]


@pytest.mark.parametrize(("sizes", "sds"), [((3, 50), (4, 1)), ((5, 5, 5, 5), (6, 1, 1, 1))])
def test_an_effect_is_covered_where_the_smallest_cell_varies_most(sizes, sds):
    draw = np.random.default_rng(0)

    def interval():
        cells = (
            cell(draw.normal(0, sd, n), None, first=60 * at) for at, (n, sd) in enumerate(zip(sizes, sds, strict=True))
        )
        return contrast(list(zip((1, -1, -1, 1), cells, strict=False)))["interval"]

    assert coverage((interval() for _ in range(RUNS)), 0) >= 0.93


def test_with_many_subjects_the_interval_is_hardly_wider_than_welchs():
    first, second = np.random.default_rng(0).choice(SCALE, (2, 200))
    found = contrast([(1, cell(first, (1, 5))), (-1, cell(second, (1, 5), first=200))])
    assert (
        1
        <= np.ptp(found["interval"]) / np.ptp(stats.ttest_ind(first, second, equal_var=False).confidence_interval())
        < 1.02
    )


@pytest.mark.parametrize("pooled", [False, True])
def test_a_share_is_covered_where_a_few_personas_differ_from_the_rest(pooled):
    """Each of 16 personas answers four times, or gives its probability."""
    draw, personas = np.random.default_rng(0), np.repeat(np.arange(16), 4)

    def interval():
        own = np.where(draw.random(16) < 0.1, 0.9, 0.1)[personas]
        return mean_interval(Measured(own if pooled else 1.0 * (draw.random(64) < own), np.ones(64), personas, (0, 1)))

    assert coverage((interval() for _ in range(RUNS)), 0.18) >= 0.93


def test_the_bounds_cover_the_truth_where_refusals_depend_on_the_answer_and_the_interval_does_not():
    draw, plain, bounds = np.random.default_rng(0), [], []
    for _ in range(RUNS):
        treated, control = draw.choice(SCALE, (2, 100))
        refused = (treated == 5) & (draw.random(100) < 0.8)
        lossy = Measured(treated, 1.0 * ~refused, np.arange(100), (1, 5), 1.0 * refused)
        terms = [(1, lossy), (-1, cell(control, (1, 5), first=100))]
        plain.append(contrast(terms)["interval"])
        bounds.append(interval_despite_loss(terms, (1, 5)))
    assert all(outer[0] <= inner[0] and inner[1] <= outer[1] for outer, inner in zip(bounds, plain, strict=True))
    assert coverage(plain, 0) < 0.6
    assert coverage(bounds, 0) >= 0.95


@pytest.mark.parametrize("asked", [(100, 100), (10, 200, 40), (25,) * 8])
def test_losses_at_random_are_seldom_said_to_differ(asked):
    draw = np.random.default_rng(0)
    assert np.mean([unequal_loss_p(list(draw.binomial(asked, 0.15)), asked) < 0.05 for _ in range(RUNS)]) <= 0.05


def warned(n, answer_of, runs):
    """The share of runs with each kind of doubt, among `n` subjects in two cells who answer a scale and a choice."""
    questions = [
        {"id": "scale", "text": "How?", "scale": LABELS},
        {"id": "pick", "text": "Which?", "options": LABELS[:3]},
    ]
    design = {"factors": {"arm": {"a": "A", "b": "B"}}, "vignette": "{arm}", "questions": questions}
    pilot = PilotOptions(design=design, n=n).job(Settings(model="haiku")).recipe
    trials = pilot.driver.first_round(pilot.sittings())
    planned = [{**one.labels, "option_order": list(one.answer.options)} for one in trials]
    draw, counts = np.random.default_rng(0), dict.fromkeys(DoubtKind, 0)
    for _ in range(runs):
        places = [answer_of(draw, row) for row in planned]
        rows = [
            Response(labels={"arm": row["arm"]}, **{name: row[name] for name in row if name != "arm"})._replace(
                **{"status": "refused"}
                if place is None
                else {"status": "ok", "answer": LABELS[place], "value": place + 1.0}
            )
            for row, place in zip(planned, places, strict=True)
        ]
        lines = answer_figures(pilot.case("", pilot.manifest(), Counter(), rows))["doubts"]
        for doubt in DoubtKind:
            counts[doubt] += sum(line.startswith(doubt) for line in lines)
    return {doubt: count / runs for doubt, count in counts.items()}


def anything(draw, row):
    return draw.integers(len(row["option_order"]))


@pytest.mark.parametrize("n", [2, 6, 24])
def test_no_warning_fires_above_its_rate_on_a_null_run(n):
    def answer(draw, row):
        """Skewed, with 68% on one answer, and a tenth refused at random."""
        return None if draw.random() < 0.1 else 0 if draw.random() < 0.52 else anything(draw, row)

    rates = warned(n, answer, 300)
    assert max(rates[DoubtKind.SAMENESS], rates[DoubtKind.ORDER]) <= 0.01
    assert max(rates[DoubtKind.UNEQUAL_LOSS], rates[DoubtKind.FRAGILE_EFFECT]) <= 0.05


@pytest.mark.parametrize(
    ("doubt", "answer"),
    [
        (DoubtKind.SAMENESS, lambda draw, row: 0 if draw.random() < 0.97 else 1),
        (
            DoubtKind.ORDER,
            lambda draw, row: LABELS.index(row["option_order"][0]) if draw.random() < 0.7 else anything(draw, row),
        ),
        (
            DoubtKind.UNEQUAL_LOSS,
            lambda draw, row: None if row["arm"] == "a" and draw.random() < 0.3 else anything(draw, row),
        ),
    ],
)
def test_a_planted_fault_is_warned_of_once(doubt, answer):
    assert 0.9 <= warned(60, answer, 20)[doubt] <= 1


@cache
def design_asking(question):
    asked = {"id": "q", "text": "How, {arm}?", **json.loads(question)}
    return read_design({"factors": {"arm": list("abc")}, "questions": [asked]}).design()


def tally_of(question, cells, repeats=1):
    """Each answer is one persona's, given `repeats` times. None is off the scale."""
    design, answers = (
        design_asking(json.dumps(question)),
        [(arm, value) for arm, its in zip("abc", cells, strict=False) for value in its],
    )
    responses = (
        Response("", f"{persona} {turn}", str(persona), question_id="q", status="ok", labels={"arm": arm})._replace(
            value=value, answer="DK" if value is None else "A"
        )
        for turn in range(repeats)
        for persona, (arm, value) in enumerate(answers)
    )
    return QuestionTally(observe(design, responses, [""])[""], design.asks[0].question)


@pytest.mark.parametrize(("sizes", "repeats"), [((60, 60), 1), ((8, 80, 20), 1), ((15, 15), 4)])
def test_off_scale_answers_at_random_are_seldom_said_to_differ(sizes, repeats):
    draw = np.random.default_rng(0)

    def alarm():
        cells = [[None if draw.random() < 0.3 else 1.0 for _ in range(n)] for n in sizes]
        tally = tally_of({"scale": LABELS, "off_scale": ["DK"]}, cells, repeats)
        return bool(_unequal(tally, tally.off_scale, tally.answered.usable * 1.0, 0.05))

    assert_seldom([alarm() for _ in range(300)], 0.05)


def skew_is_warned_of(cells, **number):
    return bool(_skew(tally_of({"number": number}, cells), 0.05))


@pytest.mark.parametrize("n", [10, 20, 50])
def test_the_mean_of_a_long_tail_and_an_effect_on_it_are_covered(n):
    mean, effect, _ = measure(AMOUNTS["lognormal, sigma 1.5"], n, 400)
    assert min(mean, effect) >= 0.93


def test_an_amount_without_a_long_tail_keeps_its_interval():
    assert measure(AMOUNTS["normal"], 20, 50)[2] < 1.02


def test_only_a_tail_that_the_interval_cannot_allow_for_is_warned_of():
    amounts = np.random.default_rng(0).lognormal(0, 1.5, 40)

    assert not skew_is_warned_of([amounts], min=0)
    assert skew_is_warned_of([amounts - 1])
    assert skew_is_warned_of([1000 - amounts], min=0)


@pytest.mark.parametrize("sizes", [(10,), (5, 5), (4, 40)])
def test_even_answers_are_seldom_called_skewed_though_cells_differ(sizes):
    draw = np.random.default_rng(0)
    runs = ([draw.normal(50 * at, 1 + 5 * at, n) for at, n in enumerate(sizes)] for _ in range(300))
    assert_seldom([skew_is_warned_of(cells) for cells in runs], 0.05)


def test_a_narrow_range_leaves_no_room_for_a_long_tail():
    def upper_end(most):
        tally = tally_of({"number": {"min": 0, "max": most}}, [np.array([0.0, 1, 2] * 6 + [9, 10])])
        return mean_interval(tally.values(weighted=False))[1]

    assert upper_end(10) < upper_end(1000)


@pytest.mark.parametrize("answers", ANSWERS)
def test_a_small_study_has_its_planned_power_by_silabs_own_test(answers):
    people, found = planned_and_found(ANSWERS[answers], 1.5, 600)

    assert people <= 20
    assert found >= 0.77


@pytest.mark.parametrize("groups", [2, 4])
def test_the_planned_sample_has_the_power_that_was_asked_for(groups):
    n, signs = people_a_cell(0.5, groups**2, groups, alpha=0.05, power=0.8), np.array([1, -1, -1, 1][:groups])
    answers = np.random.default_rng(0).normal(size=(4000, groups, n))
    t = (answers.mean(axis=2) @ signs + 0.5) / np.sqrt(answers.var(axis=2, ddof=1).sum(axis=1) / n)
    assert np.mean(abs(t) > stats.t.isf(0.025, groups * (n - 1))) == pytest.approx(0.8, abs=0.02)
