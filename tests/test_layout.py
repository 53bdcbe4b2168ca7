"""The rules of docs/architecture.md that import-linter cannot check."""

import ast
from collections import Counter

from silab.recipes.kinds import KINDS
from tests.conftest import ROOT

SOURCES = sorted(path.relative_to(ROOT).as_posix() for path in (ROOT / "silab").rglob("*.py"))
MOST_FILES = 18


def test_no_folder_but_the_commands_is_crowded():
    sizes = Counter(path.rpartition("/")[0] for path in SOURCES)

    assert {folder for folder, size in sizes.items() if size > MOST_FILES} <= {"silab/cli"}


def branches_on_kind(path):
    for node in ast.walk(ast.parse((ROOT / path).read_text(encoding="utf-8"))):
        if isinstance(node, ast.Compare | ast.MatchValue):
            names = {part.value for part in ast.walk(node) if isinstance(part, ast.Constant)}
            if names & set(KINDS) and (isinstance(node, ast.MatchValue) or "kind" in ast.unparse(node)):
                return True
    return False


def test_only_recipes_ask_for_a_runs_kind():
    asking = [path for path in SOURCES if not path.startswith("silab/recipes/") and branches_on_kind(path)]

    assert asking == ["silab/designs/scenarios.py"]  # a scenario file's `kind` says which keys it may have


def test_the_tests_folders_mirror_the_sources():
    folders = {path.parent.relative_to(ROOT / "tests") for path in (ROOT / "tests").glob("*/**/test_*.py")}
    own = {folder.parts[0] for folder in folders if not any((ROOT / "silab" / folder).glob("*.py"))}

    assert own - {"clients"} == {"released", "scripts", "simulated"}
