import json
import re
from pathlib import Path

import pytest

from silab.designs.protocols import load_protocols, select_protocols

SOURCE_FIELDS = "protocol_id name domain paradigm source response conditions anchors effect shape notes"
ROOT = Path(__file__).resolve().parents[2]


def test_list_names_every_protocol_and_filters_by_domain(silab):
    listed = silab("protocols", "list").out
    assert all(protocol["protocol_id"] in listed for protocol in load_protocols())
    reasoning = json.loads(silab("protocols", "list", "--domain", "reasoning", "--json").out)
    assert [protocol["protocol_id"] for protocol in reasoning] == ["cognitive_reflection", "wason_selection"]
    assert "moral_judgment" in silab("protocols", "list", "--domain", "morals").err


def test_show_gives_prompts_and_human_results(silab):
    shown = silab("protocols", "show", "risky_choice_framing").out
    for part in ("400 people will die", "- Cedar", "Mean: 0.6219", "N: 3174", "gain minus loss", "Difference: 0.2867"):
        assert part in shown
    assert "anchor" not in shown.lower()


def test_shown_json_loads_again(silab):
    Path("all.json").write_text(silab("protocols", "show", "all", "--json").out)
    assert select_protocols(["all.json"]) == load_protocols()


@pytest.mark.parametrize("name", ["my_game", "007", "null"])
def test_new_writes_a_file_that_passes_and_never_overwrites(silab, name):
    path = Path(f"{name}.yaml")
    assert silab("protocols", "new", name).code == 0
    assert silab("protocols", "check", path).out == f"{name}: ok. Human results: none, so it gets no score.\n"
    path.write_text("mine")
    assert silab("protocols", "new", name).code == 2
    assert path.read_text() == "mine"


def test_the_templates_human_results_work_once_filled_in(silab):
    silab("protocols", "new", "tips")
    head, rest = Path("tips.yaml").read_text().split("\nanchors:")
    rest = re.sub(r"YOUR_\w+", "2", rest.replace("\n#  ", "\n  "))
    Path("tips.yaml").write_text(f"{head}\nanchors:{rest}")
    assert "level and effect" in silab("protocols", "check", "tips.yaml").out


@pytest.mark.parametrize("name", ["../up", "two words", "all", "Dictator_Game", ""])
def test_new_refuses_an_unsafe_or_taken_id(silab, tmp_path, name):
    assert silab("protocols", "new", name).code == 2
    assert not list(tmp_path.iterdir())


def test_check_reports_every_bad_file(silab):
    Path("empty.yaml").touch()
    done = silab("protocols", "check", "empty.yaml", "anchoring", "absent.json")
    assert (done.code, done.out) == (2, "anchoring: ok. Human results: effect.\n")
    assert "empty.yaml" in done.err
    assert "absent.json" in done.err


def test_check_refuses_two_files_with_one_id(silab):
    silab("protocols", "new", "tips")
    Path("copy.yaml").write_text(Path("tips.yaml").read_text().replace("$50", "$60"))
    assert "two different protocols" in silab("protocols", "check", "tips.yaml", "copy.yaml").err


def test_check_takes_the_bundled_protocols_by_default(silab):
    assert silab("protocols", "check").out.count(": ok.") == 22


def test_export_has_exactly_the_sources_fields(silab):
    rows = [json.loads(line) for line in silab("protocols", "export").out.splitlines()]
    assert rows == json.loads(silab("protocols", "export", "--format", "json").out)
    assert len(rows) == 22
    for row in rows:
        assert list(row) == SOURCE_FIELDS.split()
        assert list(row["response"]) == ["type", "min", "max", "unit"]
        assert all(list(condition) == ["condition_id", "label", "prompt"] for condition in row["conditions"])
        assert all(list(anchor) == ["mean", "sd", "confidence", "note"] for anchor in row["anchors"].values())
        assert not row["effect"] or " ".join(row["effect"]) == "a b mean_diff cohen_d confidence source note"


def test_the_docs_list_every_protocol_and_their_example_passes(silab):
    page = (ROOT / "docs" / "protocols.md").read_text(encoding="utf-8")
    assert all(f"| `{protocol['protocol_id']}` |" in page for protocol in load_protocols())
    format_page = (ROOT / "protocols" / "README.md").read_text(encoding="utf-8")
    Path("example.yaml").write_text(re.search(r"```yaml\n(.*?)```", format_page, re.DOTALL)[1])
    assert "level" in silab("protocols", "check", "example.yaml").out
