"""No key reaches a file or the terminal, even when a server or an evaluator repeats it."""

import zipfile
from pathlib import Path

import pytest

from tests.scripted import KEY, Fault, subject

KINDS = {
    "audit": ["audit", "--protocols", "dictator_game", "--n", 6],
    "survey": ["survey", "--phases", 1, "--strategies", "full_framework", "--n-personas", 2],
    "pilot": ["pilot", "questions.yaml", "--n-personas", 6],
}


def holding(secret, folder):
    found = []
    for file in filter(Path.is_file, folder.rglob("*")):
        contents = [file.read_bytes()]
        if file.suffix == ".zip":
            with zipfile.ZipFile(file) as archive:
                contents += map(archive.read, archive.namelist())
        if any(secret.encode() in content for content in contents):
            found.append(file.name)
    return found


def repeat_the_key(claude):
    def script(request):
        if len(claude.requests) % 5 == 0:
            raise Fault(400, f"bad request from {KEY}")
        return subject(request)

    claude.script = script


@pytest.mark.parametrize("flags", [[], ["--batch"]], ids=["live", "batch"])
@pytest.mark.parametrize("kind", KINDS)
def test_a_key_in_a_servers_error_reaches_no_run_report_or_bundle(silab, claude, tmp_path, kind, flags):
    Path("questions.yaml").write_text("questions: [{id: again, text: 'Again?', options: [Surely, Never]}]")
    repeat_the_key(claude)
    done = [silab(*KINDS[kind], *claude.flags, "--concurrency", 1, "--out", "run", *flags), silab("report", "run")]
    assert "journal.sqlite" in " ".join(holding("bad request from [key]", tmp_path))
    assert Path("run/replication.zip").is_file()
    assert KEY not in str(done)
    assert not holding(KEY, tmp_path)


def test_a_key_in_a_servers_error_reaches_no_study(run, draft, claude):
    repeat_the_key(claude)
    draft.shrink()
    assert KEY not in str(run("--concurrency", 1))
    assert holding("bad request from [key]", draft.folder)
    assert not holding(KEY, draft.folder)


@pytest.mark.parametrize("variable", ["ANTHROPIC_API_KEY", "ANTHROPIC_AUTH_TOKEN", "OPENAI_API_KEY"])
def test_a_key_that_an_evaluator_prints_is_masked(run, draft, monkeypatch, variable):
    secret = KEY if variable == "ANTHROPIC_API_KEY" else "sk-another-0123456789"
    monkeypatch.setenv(variable, secret)
    draft.shrink().data["evaluations"] = [{"id": "mine", "preset": "builtin.study_eval"}]
    draft.write("eval.py", f"import os; raise SystemExit('refused: ' + os.environ['{variable}'])")
    done = run()
    assert "refused: [key]" in done.out + done.err
    assert secret not in str(done)
    assert not holding(secret, draft.folder)


@pytest.mark.parametrize("address", ["http://me:hush-0123@{host}", "http://{host}/v1?key=hush-0123"])
@pytest.mark.parametrize("model", ["haiku", "openai/small-model"])
def test_a_secret_in_the_address_is_refused_and_kept_nowhere(silab, claude, draft, tmp_path, address, model):
    url = address.format(host=claude.url.removeprefix("http://"))
    for command in ([*KINDS["audit"], "--out", "run"], ["study", "run", draft.shrink().save()]):
        done = silab(*command, "--model", model, "--base-url", url)
        assert (done.code, "Give --base-url without it" in done.err) == (2, True)
        assert "hush" not in str(done)
    assert not claude.requests
    assert not holding("hush-0123", tmp_path)
