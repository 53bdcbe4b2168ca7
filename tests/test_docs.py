"""The manual's commands and examples run, and its links lead somewhere."""

import csv
import json
import random
import re
import shlex
import shutil
from itertools import product
from pathlib import Path

import pytest

from silab import Run, analyze
from silab.analyses import experiment
from silab.analyses.effects import contrasts, estimands
from silab.cli.main import app
from silab.server.run_replies import run_reply
from tests.conftest import ROOT
from tests.forecasts import OFFER, passes_check, write_toplines
from tests.qsf import question, saved

MANUAL = {page.relative_to(ROOT / "docs").as_posix(): page for page in sorted((ROOT / "docs").rglob("*.md"))}
BESIDE_THE_CODE = [*sorted(ROOT.glob("[!.]*/README.md")), *sorted((ROOT / "silab").glob("*/**/README.md"))]
OTHERS = [ROOT / "README.md", ROOT / "CONTRIBUTING.md", *BESIDE_THE_CODE]
# The manual's pages go by their names within docs/. Its contents are among the others, as docs/README.md.
PAGES = MANUAL | {page.relative_to(ROOT).as_posix(): page for page in OTHERS}
DELAY = (ROOT / "examples" / "delay.yaml").read_text(encoding="utf-8")
# By their first words. These are only parsed.
CANNOT_RUN = {
    "silab serve": "It waits for a client. tests/server starts it on each transport.",
    "silab bank fetch tess": "It downloads the archive.",
    "silab bank run tess": "It needs that download.",
    "silab audit --model local/": "It downloads a model.",
}
MOST_SUBJECTS = {"audit": 4, "pilot": 24, "survey": 2}
MOST_PERSONAS = 80


def text_of(page):
    return PAGES[page].read_text(encoding="utf-8")


def blocks(page, language):
    return re.findall(rf"^```{language}\n(.*?)^```", text_of(page), re.M | re.S)


def commands(page):
    """Each `silab` or `printf` line in a fenced or an indented block, as its words."""
    code = re.findall(r"^```\w*\n(?s:.*?)^```|^    .*", text_of(page), re.M)
    lines = re.findall(r"^ *((?:silab|printf) .*)", "\n".join(code).replace("\\\n", " "), re.M)
    return [shlex.split(line, comments=True) for line in lines]


def can_run(words):
    return not " ".join(words).startswith(tuple(CANNOT_RUN))


def cheaper(arguments):
    """The same command, for fewer subjects."""
    most = MOST_PERSONAS if arguments[:2] == ["personas", "generate"] else MOST_SUBJECTS.get(arguments[0])
    if most is None:
        return arguments
    place = next((place + 1 for place, word in enumerate(arguments) if word in ("--n", "--n-personas")), None)
    if place is None:
        return [*arguments, "--n", most]
    return [*arguments[:place], min(most, int(arguments[place])), *arguments[place + 1 :]]


def write(path, text):
    Path(path).write_text(text, encoding="utf-8", newline="")


def file_of(content):
    return lambda silab, name: write(name, content)


def block(page, language, place=0):
    return lambda silab, name: write(name, blocks(page, language)[place])


def table(header, rows):
    return file_of("".join(",".join(map(str, row)) + "\n" for row in [header, *rows]))


def respondents(**codes):
    draw = random.Random(0)
    return table(codes, [[draw.choice(among) for among in codes.values()] for _ in range(80)])


def output(command):
    return lambda silab, name: write(name, silab(*command.split()).out)


def output_folder(command):
    return lambda silab, name: silab(*command.split(), "--out", name)


def delay(old="", new=""):
    return lambda silab, name: write(name, DELAY.replace(old, new))


def labelled_survey(silab, name):
    import pandas
    import pyreadstat

    frame, labels = pandas.DataFrame({"v1": [1, 1, 2], "WT": [1, 1, 3]}), {"v1": {1: "Yes", 2: "No"}}
    pyreadstat.write_sav(frame, name, column_labels=["Will you vote?", None], variable_value_labels=labels)


def audit_of_ten(silab, name):
    silab("audit", "--protocols", "dictator_game", "risky_choice_framing", "--n", 10, "--out", name)


def six_of_those_people(silab, name):
    rows, columns = list(Run("runs/mine").rows()), ["persona_id", "protocol_id", "condition_id", "value"]
    asked = sorted({row["persona_id"] for row in rows})[:6]
    table(columns, [[row[column] for column in columns] for row in rows if row["persona_id"] in asked])(silab, name)


def pilot_with_open_answers(silab, name):
    delay("questions:\n", "questions:\n  - {id: why, text: What do you make of that, free_text: true}\n")(
        silab, "d.yaml"
    )
    silab("pilot", "d.yaml", "--n", 8, "--out", name)


def filled_sheet(silab, name):
    (sheet,) = Path("runs/delay/codes").glob("*.csv")
    rows = csv.DictReader(sheet.read_text(encoding="utf-8-sig").splitlines())
    table(["id", "codes"], [[row["id"], "money;time"] for row in rows])(silab, name)


CELLS = list(product(("weather", "staffing"), ("nothing", "voucher"), (2, 5), ("Yes", "No")))
RIDERS = table(["cause", "offer", "anger", "again"], CELLS)
ANES = respondents(V201507x=[25, 70], V201600=[1, 2], V201231x=[1, 7], V201233=[2, 4], V200010a=[1, 2])
# What each page's reader brings. A file is made just before the first command that names it.
BROUGHT = {
    "ablation.md": {"anes_2020.csv": ANES},
    "analyse.md": {"people.csv": RIDERS, "runs/delay": output_folder("forecast examples/delay.yaml")},
    "banks.md": {
        "wave1.yaml": delay(),
        "wave1.csv": RIDERS,
        "toplines.csv": lambda silab, name: write_toplines(name, studies=7),
        "survey2025.sav": labelled_survey,
        "refund.yaml": file_of(OFFER),
    },
    "conjoint.md": {"candidates.yaml": block("conjoint.md", "yaml", 1), "people.csv": output("export run --long")},
    "correct.md": {"runs/mine": audit_of_ten, "people.csv": six_of_those_people},
    "draft.md": {"questions.txt": file_of("Q1. Do you like tea? Yes / No")},
    "languages.md": {"tempolimit.yaml": block("languages.md", "yaml")},
    "open-answers.md": {
        "runs/delay": pilot_with_open_answers,
        "reasons.yaml": block("open-answers.md", "yaml"),
        "my_labels.csv": filled_sheet,
        "people.csv": table(["cause", "offer", "why"], [[*cell[:2], f"{cell[2]} hours lost"] for cell in CELLS]),
    },
    "personas.md": {
        "quoten.csv": block("personas.md", "csv"),
        "targets.yaml": block("personas.md", "yaml"),
        "anes_2020.csv": ANES,
        "survey.csv": respondents(gender=["woman", "man"], age=[25, 40, 70]),
        "census.csv": file_of("field,category,share\ngender,woman,52%\ngender,man,48%\n"),
    },
    "pilot.md": {"reworded.yaml": delay("annoyed", "cross")},
    "plan.md": {"study.qsf": lambda silab, name: shutil.copy(ROOT / "tests/cases/asked_before.qsf", name)},
    "qualtrics.md": {
        "study.qsf": lambda silab, name: saved(question("consent"), question("fair", choices="123"), name=name),
        "people.csv": output("export runs/study --format qualtrics"),
    },
    "report.md": {"responses.csv": lambda silab, name: shutil.unpack_archive("runs/first/replication.zip")},
    "scales.md": {"people.csv": output("export runs/scandal --wide")},
}
# Words that the page's commands must print.
PRINTED = {
    "ablation.md": "full_framework",
    "audit.md": "risky_choice_framing",
    "conjoint.md": "retired judge",
    "correct.md": "corrected",
    "field.md": "made up",
    "languages.md": "German",
    "open-answers.md": "why_coded",
    "personas.md": "Frau",
    "pilot.md": "voucher against nothing",
    "qualtrics.md": "What this study compares",
    "scales.md": "alpha",
    "scores.md": "89.4",
    "walks/audit.md": "runs/second",
    "walks/chat.md": "Runs from a chat are on",
    "walks/forecast.md": "beside the forecast",
    "walks/qualtrics.md": "ImportId",
}


@pytest.fixture
def scripted_default(claude, monkeypatch, tmp_path):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("ANTHROPIC_BASE_URL", claude.url)
    monkeypatch.setenv("SILAB_MODEL", "haiku")
    claude.script = passes_check


@pytest.mark.parametrize("page", [page for page in PAGES if any(map(can_run, commands(page)))])
def test_a_pages_commands_run_in_order(silab, scripted_default, claude, monkeypatch, tmp_path, page):
    shutil.copytree(ROOT / "examples", "examples")
    for name in ("HOME", "USERPROFILE", "APPDATA", "LOCALAPPDATA", "XDG_CONFIG_HOME"):
        monkeypatch.setenv(name, str(tmp_path))  # `silab install` writes there
    to_bring, printed = dict(BROUGHT.get(page, {})), ""
    for words in filter(can_run, commands(page)):
        program, *arguments = words[:-2] if words[-2] == ">" else words
        for name in [word for word in arguments if word in to_bring]:
            to_bring.pop(name)(silab, name)
        if program == "printf":
            out = "".join(f"{line}\n" for line in arguments[1:])
        else:
            arguments = [claude.url if word.startswith("http://") else word for word in arguments]
            arguments = [one for word in arguments for one in (sorted(Path().glob(word)) if "*" in word else [word])]
            done = silab(*cheaper(arguments))
            assert done.code == 0, (words, done.err)
            out = done.out
        if words[-2] == ">":
            write(words[-1], out)
        printed += out
    assert not to_bring
    assert PRINTED.get(page, "") in printed


def test_the_commands_that_cannot_run_parse():
    left = [words for page in PAGES for words in commands(page) if not can_run(words)]
    for words in left:
        app.parse_args(words[1:], exit_on_error=False, print_error=False)
    assert {start for start in CANNOT_RUN for words in left if " ".join(words).startswith(start)} == set(CANNOT_RUN)


def test_commands_within_sentences_and_tables_have_real_names_and_flags():
    for mention in {found for page in PAGES for found in re.findall(r"`silab ([a-z][^`]*)`", text_of(page))}:
        _, apps, rest = app.parse_commands(mention.split())
        assert len(apps) > 1, mention
        if flags := {word for word in rest if word.startswith("--")}:
            known = {name for argument in apps[-1].assemble_argument_collection() for name in argument.names}
            assert flags <= known, mention


def test_the_first_design_is_the_example():
    assert blocks("design.md", "yaml")[0] == DELAY


@pytest.mark.parametrize(("page", "place"), [("design.md", 1), ("conjoint.md", 0), ("prices.md", 0)])
def test_a_design_that_no_command_names_is_sound(silab, page, place):
    write("design.yaml", blocks(page, "yaml")[place])
    assert json.loads(silab("check", "design.yaml", "--model", "haiku", "--json").out)["mistakes"] == []


def test_the_architecture_pages_contrast_appears_everywhere(silab, scripted_default, monkeypatch):
    added, usual = dict(vars(contrasts)), estimands.contrasts_between
    exec(blocks("architecture.md", "python")[0], added)
    monkeypatch.setattr(
        estimands, "contrasts_between", lambda cells, **how: [*usual(cells, **how), *added["Slope"].along(cells)]
    )
    question = {"id": "pay", "text": "Would you pay {price}?", "scale": ["No", "Maybe", "Yes"]}
    Path("prices.json").write_text(json.dumps({"factors": {"price": [1, 2, 3, 4]}, "questions": [question]}))
    terminal = silab("pilot", "prices.json", "--n", 12, "--out", "run", "--all").out
    silab("pilot", "prices.json", "--n", 12, "--seed", 1, "--out", "again")
    rows, effect = Run("run").to_pandas(), Run("run").summary["effects"][-1]
    means = rows.groupby("price").value.mean()

    assert (effect["kind"], effect["estimate"]) == ("slope", pytest.approx(means @ [-3, -1, 1, 3] / 10))
    assert re.search(r"slope +price \(4 - 1\)", terminal)
    assert Path("run/report.html").read_text(encoding="utf-8").count("<option>slope: price") == 1
    for text in (silab("power", "run", "--all").out, silab("compare", "run", "again").out):
        assert "slope: price (4 - 1)" in text

    # R computes the main effects and the trend, so only the new kind is named as left out.
    left_out = "slope: price (4 - 1) on pay"
    assert f"analysis.R leaves out {left_out}." in " ".join(silab("field", "prices.json", "--out", "study").out.split())
    assert f"their p values, but for {left_out}. Its" in Path("study/preregistration.md").read_text(encoding="utf-8")
    silab("export", "run", "--wide")
    for folder in ("study", "run/wide"):
        script = Path(folder, "analysis.R").read_text(encoding="utf-8")
        assert re.findall(r'# Not computed here.*"(.*)"', script) == [left_out]


def test_the_architecture_pages_analysis_appears_everywhere(silab, scripted_default, monkeypatch):
    added = {"__name__": __name__}
    exec(blocks("adding-an-analysis.md", "python")[0], added)
    monkeypatch.setattr(experiment, "OF_ANSWERS", (*experiment.OF_ANSWERS, added["ScaleEnds"]()))
    Path("delay.yaml").write_text(DELAY)
    terminal = silab("pilot", "delay.yaml", "--n", 8, "--out", "run", "--all").out
    chat = run_reply(Path("run"), 0).content[0].text
    notebook = analyze("run", all=True)._repr_html_()

    for text in (terminal, Path("run/report.html").read_text(encoding="utf-8"), chat, notebook):
        assert "Answers at an end of the scale" in text
    anger = [row["value"] for row in Run("run").rows() if row["question_id"] == "anger" and row["value"]]
    stored = json.loads(Path("run/scores.json").read_text(encoding="utf-8"))
    assert stored["scale_ends"]["shares"]["anger"] == sum(value in (1, 5) for value in anger) / len(anger)


@pytest.mark.slow
def test_the_notebook_from_a_qualtrics_file_to_a_sample_size(scripted_default):
    import nbclient
    import nbformat

    shutil.copy(ROOT / "examples" / "library.qsf", ".")
    notebook = nbclient.execute(nbformat.read(ROOT / "examples" / "sample_size.ipynb", as_version=4), timeout=300)
    assert re.search(r"support +\d+", notebook.cells[-1]["outputs"][0]["data"]["text/plain"])


def test_the_python_page(scripted_default):
    names = {}
    exec("".join(blocks("python.md", "python")), names)
    assert len(names["frame"]) == 20


@pytest.mark.slow
def test_the_example_notebook(scripted_default):
    import nbclient
    import nbformat

    notebook = nbclient.execute(nbformat.read(ROOT / "examples" / "audit.ipynb", as_version=4), timeout=300)
    outputs = [output for cell in notebook.cells for output in cell.get("outputs", [])]
    assert "12/12" in "".join(output.get("text", "") for output in outputs)
    assert "<table" in next(output["data"]["text/html"] for output in outputs if "data" in output)


def test_the_contents_list_every_page():
    assert set(MANUAL) - set(re.findall(r"\]\(([^)#]+)", text_of("docs/README.md"))) == {"README.md"}


def test_the_files_that_pages_name_exist():
    named = {path for page in PAGES for path in re.findall(r"\b(?:tests|benchmarks|scripts)/[\w/]+\.py", text_of(page))}
    assert {path for path in named if not (ROOT / path).exists()} == set()


@pytest.mark.parametrize("page", [*PAGES.values(), ROOT / "CHANGELOG.md"], ids=[*PAGES, "CHANGELOG.md"])
def test_links_lead_somewhere(page):
    for target, heading in re.findall(r"\]\((?!https?:)([^)#]*)#?([^)]*)\)", page.read_text(encoding="utf-8")):
        linked = page.parent / target if target else page
        assert linked.exists(), target
        if heading:
            titles = re.findall(r"^#+ (.*)", linked.read_text(encoding="utf-8"), re.M)
            assert heading in [re.sub(r"[^\w -]", "", title.lower()).replace(" ", "-") for title in titles], target
