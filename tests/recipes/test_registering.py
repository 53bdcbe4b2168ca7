"""A finished forecast never changes."""

import json
import sqlite3
import zlib
from contextlib import closing
from pathlib import Path

import pytest

from silab.designs.questionnaires import loading
from tests.forecasts import json_of, passes_check, reads_the_lever
from tests.scripted import Fault

ITEMS = """
factors: {tone: {warm: A warm letter., cold: A cold letter.}}
vignette: "{tone}"
questions:
  - {id: like, text: "Do you like it?", scale: [Not at all, A little, A lot]}
  - {id: hate, text: "Do you hate it?", scale: [Not at all, A little, A lot]}
"""


def edit_content(run, folder, change):
    with closing(sqlite3.connect(Path(run, "journal.sqlite"))) as db, db:
        name, body = db.execute(
            "SELECT name, body FROM content WHERE folder = ? AND name LIKE '%.json'", (folder,)
        ).fetchone()
        text = zlib.decompress(body).decode()
        assert change(text) != text
        body = zlib.compress(change(text).encode())
        db.execute("UPDATE content SET body = ? WHERE folder = ? AND name = ?", (body, folder, name))


def edit_date(run):
    manifest = json.loads(Path(run, "manifest.json").read_text())
    Path(run, "manifest.json").write_text(json.dumps(manifest | {"ended": "2020-01-01T00:00:00+00:00"}))


def edit_reply(run):
    with closing(sqlite3.connect(Path(run, "journal.sqlite"))) as db, db:
        db.execute("UPDATE trials SET outcome = replace(outcome, '0.7', '0.8')")


@pytest.mark.parametrize(
    "edit",
    [
        lambda run: edit_content(run, "intervals", lambda text: text.replace('"slope":', '"slope":-')),
        lambda run: edit_content(run, "registered", lambda text: text.replace('"estimate": 0.', '"estimate": -0.')),
        lambda run: edit_content(run, "questions", lambda text: text.replace("agree", "disagree")),
        edit_date,
        edit_reply,
    ],
)
def test_an_edited_forecast_is_refused(forecast, silab, edit):
    forecast("--out", "run")
    edit("run")
    for command in ("analyze", "report", "power"):
        done = silab(command, "run")
        assert (done.code, "was changed after" in done.err) == (2, True)


def test_its_figures_outlast_a_change_in_how_silab_works_them_out(forecast, silab, monkeypatch):
    registered = json_of(forecast("--out", "run"))
    monkeypatch.setattr("silab.analyses.forecast.errors.LEAST_DOUBT", 20)
    assert json_of(forecast("--out", "run")) == registered
    assert json_of(forecast("--out", "new"))["effects"] != registered["effects"]


def test_an_unfinished_forecast_has_no_digest(forecast, claude):
    def out_of_money(request):
        if len(claude.requests) > 1:
            raise Fault(402, "Your credit balance is too low.")
        return reads_the_lever(request)

    claude.script = out_of_money
    forecast("--out", "run", "--concurrency", 1)
    stored = json.loads(Path("run/scores.json").read_text())
    assert (stored["digest"], stored["date"], stored["effects"]) == (None, None, [])
    claude.script = reads_the_lever
    assert json_of(forecast("--out", "run"))["digest"]
    assert len(claude.requests) == 3


def test_more_repeats_make_another_run_and_buy_only_their_own(forecast, claude):
    first = json_of(forecast())
    (folder,) = Path("runs").iterdir()
    assert json_of(forecast("--repeats", 5))["digest"] != first["digest"]
    assert len(claude.requests) == 6
    done = forecast("--repeats", 5, "--out", folder)
    assert (done.code, "never changes" in done.err) == (2, True)
    assert json_of(forecast()) == first


def test_a_second_opinion_is_asked_afresh_and_a_reused_reply_is_named(forecast, claude):
    forecast("--out", "first")
    assert "Taken from earlier runs: 2." in forecast("--repeats", 2, "--out", "more").err
    forecast("--out", "second")
    assert len(claude.requests) == 4


def test_a_forgotten_reversal_gives_the_new_figure_in_a_new_run_for_nothing(forecast, claude):
    claude.script = passes_check
    Path("items.yaml").write_text(ITEMS + "scales: {liking: {items: [like, hate]}}\n")
    first = json_of(forecast(design="items.yaml"))
    Path("items.yaml").write_text(ITEMS + "scales: {liking: {items: [like, hate], reverse: [hate]}}\n")
    second = json_of(forecast(design="items.yaml"))
    (plain,), (reversed_,) = ([effect["estimate"] for effect in found["effects"]] for found in (first, second))
    _, like, hate = ([cell["mean"]["estimate"] for cell in question["cells"]] for question in first["questions"])
    like, hate = like[1] - like[0], hate[1] - hate[0]
    assert (plain, reversed_) == pytest.approx(((like + hate) / 2, (like - hate) / 2))
    assert (len(claude.requests), len(list(Path("runs").iterdir()))) == (2, 2)
    assert json_of(forecast(design="items.yaml")) == second


def test_it_is_the_same_run_once_silab_compiles_its_file_otherwise(silab, claude, monkeypatch):
    claude.script = passes_check
    Path("flow.yaml").write_text("flow: [{id: keen, text: 'How keen?', scale: [Not at all, A little, Very]}]")
    command = ("forecast", "flow.yaml", *claude.flags, "--out", "run", "--json")
    first, paid = json_of(silab(*command)), len(claude.requests)
    compile_ = loading.from_written
    monkeypatch.setattr(loading, "from_written", lambda *given: compile_(*given).changed(notes=("A new note.",)))
    assert (json_of(silab(*command))["digest"], len(claude.requests)) == (first["digest"], paid)
    Path("flow.yaml").write_text(Path("flow.yaml").read_text().replace("keen?", "eager?"))
    assert "holds a different run" in silab(*command).err
