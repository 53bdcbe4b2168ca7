"""A forum prints no interval of its own. Its measures get theirs in a study, over seeds."""

import json
from pathlib import Path

import numpy as np
import pytest

from silab.stats.replicates import describe, differences, pooled
from silab.stats.style import distinctiveness
from tests.scripted import answer
from tests.simulated.chance import assert_covers


def ends(stats):
    return None if stats["ci95_low"] is None else (stats["ci95_low"], stats["ci95_high"])


@pytest.mark.parametrize("seeds", [3, 10])
@pytest.mark.parametrize(("actions", "share"), [(40, 0.05), (8, 0.3)])
def test_a_share_of_actions_or_agents_is_covered(seeds, actions, share):
    runs = np.random.default_rng(0).binomial(actions, share, (1500, seeds)) / actions
    assert_covers([ends(describe(one)) for one in runs.tolist()], share)


@pytest.mark.parametrize("seeds", [2, 3, 5, 10, 20])
def test_a_metric_with_a_long_tail_is_covered(seeds):
    runs = np.random.default_rng(0).exponential(size=(1500, seeds))
    assert_covers([ends(describe(values)) for values in runs.tolist()], 1)


def test_a_contrast_is_covered_with_unlike_scenarios_skew_and_a_missing_run():
    def condition(leads):
        scenarios = {"town": (0, 1), "city": (100, 5)}
        return {name: dict(enumerate(base + leads + rng.gamma(2, sd, 4))) for name, (base, sd) in scenarios.items()}

    rng, found = np.random.default_rng(0), []
    for luck in rng.normal(0, 10, (1000, 4)):
        own, baseline = condition(luck + 2), condition(luck)
        del own["city"][3]
        found.append(ends(pooled(differences(own, baseline), paired=True)))
    assert_covers(found, 2)


def test_writers_who_are_alike_are_not_distinct_however_little_some_write():
    rng, common = np.random.default_rng(0), 1 / np.arange(1, 41)

    def forum():
        words = rng.choice(40, (17, 20), p=common / common.sum()).tolist()
        return distinctiveness({"a": words[:2], "b": words[2:5], "c": words[5:]})[0]

    assert_covers([ends(describe([forum() for _ in range(3)])) for _ in range(600)], 0)


def test_a_condition_that_refuses_its_high_answers_has_no_contrast(silab, claude):
    questions = {"title": "Trust", "questions": [{"id": "trust", "text": "How much?", "number": {"min": 0, "max": 9}}]}
    conditions = {name: {"overrides": {"max_tokens": most}} for name, most in (("all", 500), ("few", 501))}
    study = {"name": "loss", "scenarios": ["pilot"], "run_defaults": {"seed_start": 1, "seed_repeats": 2}}
    files = {
        "study.yaml": {"schema_version": 1, "study": study, "hypotheses": {"h1": {"conditions": conditions}}},
        "scenarios/pilot/conf/scenario.yaml": {
            "kind": "pilot",
            "overrides": {"design": "questions.yaml", "n": 12},
        },
        "questions.yaml": questions,
    }
    for name, content in files.items():
        Path(name).parent.mkdir(parents=True, exist_ok=True)
        Path(name).write_text(json.dumps(content))

    def script(request):
        value = len(request.system) % 10
        return answer("Nonsense" if value > 4 and request.body["max_tokens"] == 501 else value)

    claude.script = script
    done = silab("study", "run", ".", *claude.flags)
    assert "the loss of answers differs" in done.out, done.err
    summary = json.loads(Path("generated/organized/summary.json").read_text())
    means = summary["metrics_by_condition"]["h1"]

    assert means["few"]["trust"] < means["all"]["trust"] - 1
    assert summary["contrasts"]["h1"][0]["metrics"]["trust"]["mean"] == 0
