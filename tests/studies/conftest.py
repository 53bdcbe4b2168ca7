import json
from dataclasses import dataclass
from pathlib import Path

import pytest

SCENARIO = {
    "setting": "A small town.",
    "opening_posts": [{"author": "Mayor", "text": "Shall we build a pool?"}],
    "probes": [{"id": "vote", "text": "Build it?", "options": ["Yes", "No"], "after_steps": ["last"]}],
}


@dataclass
class Draft:
    """Two conditions x two scenarios x two seeds, of six calls each. JSON is YAML too."""

    folder: Path
    data: dict

    @property
    def defaults(self):
        return self.data["study"]["run_defaults"]

    @property
    def conditions(self):
        return self.data["hypotheses"]["h1"]["conditions"]

    def shrink(self):
        """To one run a condition."""
        self.data["study"]["scenarios"] = ["town"]
        self.defaults["seed_repeats"] = 1
        return self

    def write(self, name, content):
        (self.folder / name).parent.mkdir(parents=True, exist_ok=True)
        (self.folder / name).write_text(content if isinstance(content, str) else json.dumps(content), encoding="utf-8")

    def save(self):
        self.write("study.yaml", self.data)
        return self.folder

    def read(self, name="summary.json"):
        return json.loads((self.folder / "generated/organized" / name).read_text(encoding="utf-8"))


@pytest.fixture
def draft(tmp_path):
    defaults = {"seed_start": 1, "seed_repeats": 2, "overrides": {"num_steps": 2}}
    conditions = {"rich": {"overrides": {"agents": "default"}}, "thin": {"overrides": {"agents": "thin"}}}
    study = {"name": "pool", "scenarios": ["town", "city"], "run_defaults": defaults}
    data = {"schema_version": 1, "study": study, "hypotheses": {"h1": {"conditions": conditions}}}
    draft = Draft(tmp_path / "my study", data)
    for name in study["scenarios"]:
        draft.write(f"scenarios/{name}/conf/scenario.yaml", {**SCENARIO, "setting": f"A small {name}."})
        for agents, persona in (("default", "You love to swim."), ("thin", "")):
            cast = [{"name": who, "persona": persona} for who in ("Ann", "Bo")]
            draft.write(f"scenarios/{name}/conf/agents/{agents}.yaml", {"agents": cast})
    return draft


@pytest.fixture
def run(silab, claude, draft):
    return lambda *flags: silab("study", "run", draft.save(), *claude.flags, *flags)


@pytest.fixture
def plan(silab, draft):
    def planned(*flags):
        finished = silab("study", "plan", draft.save(), "--json", *flags)
        assert finished.code == 0, finished.err
        return json.loads(finished.out)["runs"]

    return planned
