"""How many planted flaws `silab review` finds, and how often it faults a sound question.

    python -m benchmarks.review                 scores the stored replies
    python -m benchmarks.review --model NAME    asks that model

planted/ has ten questionnaires, and key.csv with each question's flaw or `sound`. A language model wrote them after
the prompt was fixed, and had not seen it. The stored replies are model-labelled: a large chat model gave them, and saw
nothing but the prompts.
"""

import argparse
import csv
import tempfile
from collections.abc import Mapping, Sequence
from pathlib import Path

from silab.api.execute import execute
from silab.api.own_replies import OwnReplies
from silab.designs.flaws import RULE, SERIOUS, Finding
from silab.designs.option_flaws import option_findings
from silab.designs.questionnaires import read_design
from silab.recipes.job import Settings
from silab.recipes.review import ReviewOptions

PLANTED = Path(__file__).with_name("planted")
SOUND = "sound"


def reviewed(design: Path, model: str | None, runs: Path) -> list[Finding]:
    options = ReviewOptions(design=design)
    if model:
        settings = Settings(model=model)
        run = execute(options.job(settings), settings.limits())
    else:
        run = OwnReplies(options).answered([design.with_suffix(".json").read_text(encoding="utf-8")], runs)
    assert run.summary["complete"], design
    return [finding for finding in run.summary["findings"] if finding["source"] != RULE]


def report(title: str, findings: Mapping[str, Sequence[Finding]]) -> None:
    with (PLANTED / "key.csv").open(encoding="utf-8") as file:
        key = {(row["design"], row["id"]): row["kind"] for row in csv.DictReader(file)}
    on = {(design, id_): [finding for finding in findings[design] if finding["id"] == id_] for design, id_ in key}
    flawed = [place for place, kind in key.items() if kind != SOUND]
    sound = [place for place, kind in key.items() if kind == SOUND]
    named = {place for place in flawed for finding in on[place] if finding["kind"] == key[place]}
    serious = {place for place in key for finding in on[place] if finding["severity"] == SERIOUS}
    print(title)
    print(f"  of {len(flawed)} flawed questions: {len(named)} have a finding of the planted kind,")
    print(f"    {sum(bool(on[place]) for place in flawed)} have any, and {len(serious & set(flawed))} a serious one")
    print(f"  of {len(sound)} sound ones: {len(serious & set(sound))} have a serious finding,")
    print(f"    and {sum(bool(on[place]) for place in sound)} have any")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--model")
    model, designs = parser.parse_args().model, sorted(PLANTED.glob("*.yaml"))
    with tempfile.TemporaryDirectory() as runs:
        report("The model", {design.stem: reviewed(design, model, Path(runs)) for design in designs})
    report("The rules alone", {design.stem: option_findings(read_design(design).design()) for design in designs})


if __name__ == "__main__":
    main()
