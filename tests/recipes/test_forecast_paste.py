"""`--model paste`."""

import json
import random
import re
from pathlib import Path
from types import SimpleNamespace

import pytest

import silab as api
from tests.forecasts import OFFER, json_of, random_forecast, reads_the_lever


@pytest.fixture
def paste(silab):
    Path("offer.yaml").write_text(OFFER)
    return lambda *flags: silab("forecast", "offer.yaml", "--out", "run", *flags)


def reply_to(path="run/prompt.txt"):
    prompt = Path(path).read_text(encoding="utf-8")
    reply = json.loads(reads_the_lever(SimpleNamespace(prompt=prompt))["content"][0]["text"])
    return json.dumps(reply, indent=1)


def test_with_no_model_it_writes_the_prompt_and_says_what_to_do(paste):
    done = paste()
    assert (done.code, done.out) == (3, "")
    copy, save = done.err.splitlines()[-2:]
    assert (str(Path("run/prompt.txt")) in copy, "new chat" in copy) == (True, True)
    assert str(Path("run/reply.txt")) in save
    assert not Path("run/report.html").exists()
    assert "secret" not in Path("run/prompt.txt").read_text(encoding="utf-8")
    waiting = json.loads(paste("--json").out)
    assert (waiting["effects"], waiting["digest"]) == ([], None)


@pytest.mark.parametrize(
    "saved",
    [
        lambda text: text.encode(),
        lambda text: f"Here is my forecast {{as asked}}:\n\n```json\n{text}\n```\n\nShall I explain?".encode(),
        lambda text: f"Voil\u00e0:\r\n{text}".replace("\n", "\r\n").encode("cp1252"),
        lambda text: text.encode("utf-8-sig"),
        lambda text: text.encode("utf-16"),
        lambda text: re.sub(r"  (\d+)(,?)\n", r"  +\1%,  // of people\n", text).replace("\n", "\n> ").encode(),
        lambda text: text.replace('"id": "A1",', r'"id": "A1", "note": "the \"low\" one",').encode(),
        lambda text: re.sub(r'"(\w+)"', "\u201c\\1\u201d", text).replace(" ", "\u00a0").encode(),
        lambda text: text.replace("[", "\\[").replace("]", "\\]").encode(),
    ],
)
def test_a_reply_is_read_as_chats_and_editors_give_it(paste, saved):
    paste()
    Path("run/reply.txt").write_bytes(saved(reply_to()))
    found = json_of(paste("--json"))
    assert found["effects"][0]["raw"] == pytest.approx(0.3)
    assert found["digest"]


def test_a_name_that_notepad_lengthened_is_found_and_a_finished_run_stays(paste):
    paste()
    Path("run/Reply.txt.txt").write_text(reply_to())
    found = json_of(paste("--json"))
    Path("run/Reply.txt.txt").write_text("Something else.")
    assert json_of(paste("--json")) == found
    assert "into which the prompt was pasted" in Path("run/report.html").read_text(encoding="utf-8")


def test_a_reply_that_is_cut_short_is_named_and_kept(paste):
    paste()
    Path("run/reply.txt").write_text(short := reply_to()[:-200])
    done = paste()
    assert (done.code, "the reply lacks" in done.err, Path("run/reply.txt").read_text()) == (2, True, short)
    Path("run/reply.txt").write_text(reply_to())
    assert paste().code == 0


def test_a_reply_to_an_earlier_prompt_is_set_aside(paste):
    paste()
    Path("run/reply.txt").write_text(earlier := reply_to())
    Path("offer.yaml").write_text(OFFER.replace("70", "10"))
    done = paste()
    assert (done.code, "prompt has changed" in done.err, "prompt has changed" in paste().err) == (3, True, False)
    assert [path.read_text() for path in Path("run").glob("earlier-*")] == [earlier]
    Path("run/reply.txt").write_text(earlier)
    assert "the code of another prompt" in paste().err
    for with_todays_code in (Path("run/prompt.txt").read_text(encoding="utf-8"), reply_to()[:30]):
        Path("run/reply.txt").write_text(f"{earlier}\n{with_todays_code}", encoding="utf-8")
        assert "the code of another prompt" in paste().err


def test_a_check_in_shares_of_one_is_asked_for_again_and_is_no_lack_of_skill(paste):
    paste()
    reply = json.loads(reply_to())
    for entry in reply["forecasts"][:20]:
        entry["numbers"] = [number / 100 for number in entry["numbers"]]
    Path("run/reply.txt").write_text(json.dumps(reply))
    assert "X1 to X20 may be shares of 1" in paste().err


def test_a_reply_without_its_code_could_be_to_any_prompt_and_is_refused(paste):
    paste()
    Path("run/reply.txt").write_text(json.dumps({"forecasts": json.loads(reply_to())["forecasts"]}))
    done = paste()
    assert (done.code, "lacks the code" in done.err) == (2, True)


def test_new_prompts_do_not_inherit_another_chats_check(paste, silab):
    paste()
    Path("run/reply.txt").write_text(reply_to())
    assert paste().code == 0
    assert silab("forecast", "offer.yaml", "--repeats", 2, "--out", "more").code == 3
    assert ("X1:" in Path("more/prompt-1.txt").read_text(encoding="utf-8"), Path("more/prompt-2.txt").exists()) == (
        True,
        True,
    )


def test_several_prompts_carry_one_check_and_their_replies_cannot_be_swapped(paste):
    assert "prompt-2.txt" in paste("--by", "nurses").err
    assert ["X1:" in Path(f"run/prompt-{number}.txt").read_text(encoding="utf-8") for number in (1, 2)] == [True, False]
    Path("run/reply-2.txt").write_text(reply_to("run/prompt-1.txt"))
    assert paste("--by", "nurses").code == 2
    Path("run/reply-2.txt").write_text(reply_to("run/prompt-2.txt"))
    assert paste("--by", "nurses").code == 3
    Path("run/reply-1.txt").write_text(reply_to("run/prompt-1.txt"))
    assert list(json_of(paste("--by", "nurses", "--json"))["questions"][0]["groups"]) == ["nurses"]


def test_each_paste_carries_its_own_check(paste, silab):
    paste()
    Path("run/reply.txt").write_text(reply_to())
    assert json_of(paste("--json"))["effects"]
    assert silab("forecast", "offer.yaml", "--out", "other").code == 3
    prompt = Path("other/prompt.txt").read_text(encoding="utf-8")
    Path("other/reply.txt").write_text(json.dumps(random_forecast(prompt, random.Random(0))))
    assert json_of(silab("forecast", "offer.yaml", "--out", "other", "--json"))["effects"] == []


def test_python_gets_a_run_that_waits(paste):
    run = api.forecast("offer.yaml")
    assert run.exit_status == 3
    (run.path / "reply.txt").write_text(reply_to(run.path / "prompt.txt"))
    assert api.forecast("offer.yaml").summary["effects"]


@pytest.mark.parametrize(
    ("command", "cause"),
    [
        (("pilot", "offer.yaml", "--model", "paste"), "only forecasts"),
        (("forecast", "offer.yaml", "--effort", "high"), "--effort cannot reach"),
        (("forecast", "offer.yaml", "--base-url", "http://127.0.0.1:9"), "Name a --model"),
        (("forecast", "offer.yaml", "--bank", "mine"), "names none"),
        (("forecast", "offer.yaml", "--repeats", 50), "at most 40"),
    ],
)
def test_what_a_paste_cannot_do_is_refused(paste, silab, command, cause):
    done = silab(*command)
    assert (done.code, cause in done.err, Path("runs").exists()) == (2, True, False)
