"""Marked values in every input reach no request, page, bundle or chat reply, unless their owner said so."""

import csv
import errno
import json
import os
import sqlite3
from pathlib import Path

import pytest

from silab import Run
from tests import qsf
from tests.marked import (
    ALL_OF_THEM,
    EMAIL,
    NAME,
    PHONE,
    STUDY,
    TOWN,
    chatting,
    leaks,
    marks_in,
    record,
    write_real_pack,
)
from tests.repeated import CANDIDATES
from tests.scripted import Fault, answer, say, subject

DESIGN = """
factors: {shop: {cheap: discounter, dear: boutique}}
questions:
  - {id: keen, text: "How keen are you on the {shop}?", scale: [Not at all, A little, Very]}
  - {id: why, text: "Why?", free_text: true}
"""
CODE = ("code", "runs/pilot", "--question", "why")
pytestmark = pytest.mark.usefixtures("blank_pngs")
needs_links = pytest.mark.skipif(os.name == "nt", reason="Windows lets few users make links")


def indiscreet(request):
    """Repeats its persona in every free text, and what it has read in every code that it drafts."""
    parts = request.schema["properties"] if request.schema else {}
    if "name_1" in parts:
        read = " ".join(sorted(marks_in(request.prompt))) or "nothing"
        return say(json.dumps(dict.fromkeys(parts, "") | {"name_1": f"like {read}", "definition_1": f"As {read}."}))
    if parts.get("answer") == {"type": "string"}:
        return answer(request.system)
    return subject(request)


@pytest.fixture
def requests(claude):
    return record(claude, indiscreet)


@pytest.fixture
def pilot(silab, claude, requests):
    def run(*flags, design=DESIGN, status=0):
        Path("design.yaml").write_text(design)
        done = silab("pilot", "design.yaml", *claude.flags, "--out", "runs/pilot", *flags)
        assert done.code == status, done.err

    return run


def write_table(name, rows):
    with Path(name).open("w", newline="", encoding="utf-8") as file:
        csv.writer(file).writerows(rows)


def write_people(first=("cheap", "Very")):
    header = ["shop", "keen", "why", "RecipientLastName", "RecipientEmail", "Telefon", "Wohnort"]
    written = f"Too dear. My name is Zenobia {NAME}, of 12 Elm Street, {TOWN}. Write to {EMAIL} or ring {PHONE}."
    others = [[shop, keen, f"{keen}, {shop}"] for shop in ("cheap", "dear") for keen in ("A little", "Very") * 3]
    write_table(
        "people.csv", [header, [*first, written, NAME, EMAIL, PHONE, TOWN], *(row + [""] * 4 for row in others)]
    )


# People's exports and open answers


async def test_peoples_texts_need_a_yes_and_go_masked(silab, claude, pilot, requests):
    pilot("--n", 4)
    write_people()
    requests.clear()
    refused = silab(*CODE, *claude.flags, "--human", "people.csv", "--yes")
    dry = silab(*CODE, *claude.flags, "--human", "people.csv", "--dry-run")

    assert (refused.code, dry.code, requests) == (2, 0, [])
    assert "real people's words to 127.0.0.1, in 5 texts" in refused.err
    assert "--send-texts" in refused.err

    assert silab(*CODE, *claude.flags, "--human", "people.csv", "--send-texts").code == 0
    (coder,) = Path("runs").glob("coding-*")
    async with chatting(claude) as chat:
        replies = [await chat("get_run", run_id=run_id) for run_id in ("pilot", coder.name)]
        replies.append(await chat("analyze_run", run_id="pilot", human="people.csv"))

    assert (
        sum("Too dear. My name is [name], of [address]. Write to [email] or ring [phone]." in r for r in requests) == 1
    )
    assert marks_in(*requests, *replies) == set()
    assert leaks(silab, "runs/pilot", "--human", "people.csv") == leaks(silab, coder) == {}


async def test_a_name_that_masking_misses_goes_only_to_the_coder(silab, claude, pilot, requests):
    pilot("--n", 4)
    write_table("people.csv", [["shop", "why"], ["cheap", ALL_OF_THEM], ["dear", "Rain"]])
    silab(*CODE, *claude.flags, "--human", "people.csv", "--send-texts")
    (sheet,) = Path("runs/pilot/codes").glob("*.csv")
    write_table("mine.csv", [["text", "codes", "coder"], [ALL_OF_THEM, "none", EMAIL]])
    assert silab(*CODE, *claude.flags, "--human", "people.csv", "--coded", "mine.csv").code == 0
    (coder,) = Path("runs").glob("coding-*")
    async with chatting(claude) as chat:
        replies = [await chat("get_run", run_id=run_id) for run_id in ("pilot", coder.name)]
        replies.append(await chat("check_design", design=str(sheet), refused=True))

    assert [marks for request in requests if (marks := marks_in(request))] == [{NAME, TOWN}]
    assert "like nothing" in replies[0]
    assert marks_in(*replies) == set()
    assert leaks(silab, "runs/pilot") == leaks(silab, coder) == {}


async def test_a_codebook_that_was_once_drafted_from_people_stays_in(silab, claude, pilot, requests):
    pilot("--n", 4)
    write_people()
    silab(*CODE, *claude.flags, "--human", "people.csv", "--send-texts")
    stored = Path("runs/pilot/codes/labels.json")
    stored.write_text(stored.read_text().replace("nothing", NAME).replace(',"private":false', ""))
    Path("runs/pilot/scores.json").unlink()
    pilot("--n", 6)
    async with chatting(claude) as chat:
        replies = [await chat("get_run", run_id="pilot"), await chat("analyze_run", run_id="pilot", sample_size=True)]
        refusal = await chat("start_run", code="pilot", question="why", refused=True)

    assert marks_in(silab("analyze", "runs/pilot").out) == {NAME}
    assert "code 1" in replies[0]
    assert "Only the user can agree" in refusal
    assert marks_in(*requests, *replies) == set()
    assert leaks(silab, "runs/pilot") == {}


@pytest.mark.parametrize("first", [(ALL_OF_THEM, "Very"), ("cheap", ALL_OF_THEM)], ids=["condition", "answer"])
async def test_a_chat_is_not_told_the_cell_that_cannot_be_read(claude, pilot, first):
    pilot("--n", 4)
    write_people(first)
    async with chatting(claude) as chat:
        refusal = await chat("analyze_run", run_id="pilot", human="people.csv", refused=True)

    assert "people.csv, " in refusal
    assert marks_in(refusal) == set()


async def test_no_error_quotes_a_file_that_a_chat_gave_for_something_else(silab, claude, pilot):
    pilot("--n", 2)
    cells = [f"Zenobia {NAME} {'of somewhere ' * 9}", TOWN, EMAIL, 44]
    people = [dict(zip(["id", "text", "type", "age"], cells, strict=True))] * 3
    write_table("bare.csv", [cells, ["Ann", "Au", "a@example.org", 51]])
    write_table("headed.csv", [people[0], cells, cells])
    write_table("twice.csv", [["name", "question", "type"], *[[NAME, TOWN, "text"]] * 2])
    write_table("counted.csv", [[NAME, "share"], ["Ann", 20], ["Ben", 30]])
    Path("rows.json").write_text(json.dumps(people))
    Path("cut.json").write_text(json.dumps({"town": TOWN})[:-2] + "\t")
    Path("keyed.yaml").write_text(json.dumps({NAME: {"town": TOWN}}))
    Path("plan.yaml").write_text("design: bare.csv")
    files = ("bare.csv", "headed.csv", "twice.csv", "counted.csv", "rows.json", "cut.json", "keyed.yaml", "plan.yaml")
    (write_real_pack() / "p1.json").write_text(json.dumps({"persona_id": "p1", "weight": cells[0]}))
    async with chatting(claude) as chat:
        refusals = [await chat("start_run", design="design.yaml", pack="pack", dry_run=True, refused=True)]
        for file in files:
            refusals += [
                await chat("check_design", design=file, refused=True),
                await chat("make_personas", margins=file, n=5, refused=True),
                await chat("start_run", code="pilot", question="why", codebook=file, refused=True),
                await chat("analyze_run", design="design.yaml", human=file, refused=True),
            ]
        assert "'lickert'" in await chat("check_design", design="questions: [{lickert: 5}]", refused=True)

    assert [refusal for refusal in refusals if marks_in(refusal)] == []
    assert "needs a column 'text'" in refusals[1]
    assert marks_in(silab("check", "bare.csv").err) == {NAME, TOWN, EMAIL}


async def test_a_conjoint_names_no_rare_group_of_people(silab, claude, pilot):
    pilot("--n", 2, design=json.dumps({"conjoint": CANDIDATES | {"tasks": 1}}))
    header, *profiles = csv.reader(silab("export", "runs/pilot", "--long").out.splitlines())
    whose, party = header.index("subject_id"), header.index("party")
    rows = [list(profile) for _ in range(12) for profile in profiles[:2]]
    for number, row in enumerate(rows):
        row[whose], row[party] = f"person {number // 2}", TOWN if number < 2 else "Green"
    write_table("people.csv", [header, *rows])
    flags = "--human", "people.csv", "--by", "party"
    async with chatting(claude) as chat:
        reply = await chat("analyze_run", run_id="pilot", human="people.csv", by="party")

    assert marks_in(silab("analyze", "runs/pilot", *flags).out) == {TOWN}
    assert marks_in(reply) == set()
    assert leaks(silab, "runs/pilot", *flags) == {}
    assert "where party is Green" in Path("runs/pilot/report.html").read_text(encoding="utf-8")


# Panel files and packs


async def test_a_panel_file_gives_personas_without_its_marks(silab, claude, pilot, requests):
    rows = [[f"{NAME}{row}", f"{row}{EMAIL}", PHONE[:-2] + f"{row + 30}", f"{TOWN} {row % 9}"] for row in range(24)]
    rows = [[*row, 20 + number, ("Frau", "Mann")[number % 2]] for number, row in enumerate(rows)]
    write_table("panel.csv", [["Nachname", "Post", "Rufnummer", "Wohnort", "Alter", "Geschlecht"], *rows])
    assert silab("personas", "init", "panel.csv", "--out", "map.yaml").code == 0
    assert silab("personas", "build", "map.yaml", "panel.csv", "--out", "pack").code == 0
    pilot("--pack", "pack", "--strategy", "baseline_static")
    async with chatting(claude) as chat:
        replies = [await chat("make_personas", margins="panel.csv", n=5, refused=True)]
        replies.append(await chat("check_design", design="panel.csv", refused=True))

    assert "Frau" in "".join(requests)
    assert marks_in(*requests, *replies) == set()


async def test_a_pilot_on_real_respondents_tells_only_the_provider_that_was_named(silab, claude, pilot, requests):
    write_real_pack()
    design = DESIGN + "analysis: {outcomes: [keen], moderators: [town]}"
    pilot("--pack", "pack", design=design)
    write_table("people.csv", [["shop", "keen", "town"], ["cheap", "Very", EMAIL], ["dear", "Very", "Berlin"]])
    coded = silab(*CODE, *claude.flags)
    elsewhere = silab(*CODE, "--model", "haiku", "--base-url", claude.url.replace("127.0.0.1", "localhost"))
    (coder,) = Path("runs").glob("coding-*")
    async with chatting(claude) as chat:
        planned = {"design": "design.yaml", "pack": "pack", "dry_run": True}
        replies = [
            await chat("start_run", **planned),
            await chat("start_run", **planned, where=["age<32"]),
            await chat("start_run", **planned, where=["town=Markt"], refused=True),
            await chat("start_run", code="pilot", question="why"),
            await chat("get_run", run_id="pilot"),
            await chat("get_run", run_id=coder.name),
            await chat("analyze_run", run_id="pilot", by="town"),
            await chat("analyze_run", run_id="pilot", human="people.csv"),
            await chat("analyze_run", run_id="pilot", sample_size=True),
            await chat("export_run", run_id="pilot"),
        ]

    assert (coded.code, elsewhere.code) == (0, 2)
    assert marks_in(*requests) == marks_in(silab("analyze", "runs/pilot").out) == {NAME, TOWN}
    assert [reply for reply in replies if marks_in(reply)] == []
    assert leaks(silab, "runs/pilot", "--by", "town", "--human", "people.csv") == leaks(silab, coder) == {}


async def test_neither_a_filter_nor_a_providers_words_give_a_respondent_away(silab, claude, pilot):
    def complaining(request):
        if request.schema["properties"]["answer"] == {"type": "string"}:
            raise Fault(400, f"Cannot take this: {request.system}")
        return say(request.system, "refusal") if "boutique" in request.prompt else say(request.system)

    write_real_pack()
    claude.script = complaining
    Path("design.yaml").write_text(DESIGN)
    flags = "--pack", "pack", "--where", f"town={TOWN}", "--n", 8, "--concurrency", 1
    done = silab("pilot", "design.yaml", *claude.flags, *flags, "--out", "runs/pilot")
    async with chatting(claude) as chat:
        replies = [await chat("get_run"), await chat("get_run", run_id="pilot")]

    assert NAME in done.out + done.err
    assert marks_in(*replies) == set()
    assert leaks(silab, "runs/pilot") == {}


@pytest.mark.parametrize(
    ("command", "by"),
    [
        (("audit", "--protocols", "dictator_game", "--n", 12), None),
        (("survey", "--strategies", "none", "full_framework"), "town"),
    ],
    ids=["audit", "survey"],
)
async def test_other_runs_on_real_respondents(silab, claude, requests, command, by):
    write_real_pack()
    assert silab(*command, *claude.flags, "--pack", "pack", "--out", "runs/first").code == 0
    async with chatting(claude) as chat:
        replies = [await chat("get_run", run_id="first")]
        for field in (by, "persona") if by else ():
            replies.append(await chat("analyze_run", run_id="first", by=field))

    assert marks_in(*requests) == {NAME, TOWN}
    assert marks_in(*replies) == set()
    assert leaks(silab, "runs/first", *(("--by", by) if by else ())) == {}


# A .qsf's own metadata, and studies


async def test_a_qsfs_metadata_goes_nowhere(silab, claude, requests):
    service = {"Type": "WebService", "URL": f"https://example.org/?to={EMAIL}", "RequestParams": [{"value": PHONE}]}
    data = qsf.survey(
        qsf.setting(RecipientEmail=None),
        qsf.question("keen", QuestionDescription=ALL_OF_THEM),
        service,
        SO={"EOSRedirectURL": f"mailto:{EMAIL}", "SurveyMetaDescription": ALL_OF_THEM, "Password": NAME},
        NT={"Notes": [{"Message": ALL_OF_THEM, "UserID": NAME}]},
        TR={"ToEmail": EMAIL, "FromName": NAME, "Message": ALL_OF_THEM},
    )
    owner = dict.fromkeys(("SurveyOwnerID", "CreatorID", "SurveyBrandID", "DivisionID"), NAME)
    data["SurveyEntry"] |= owner | {"SurveyDescription": ALL_OF_THEM}
    Path("s.qsf").write_text(json.dumps(data))
    done = silab("pilot", "s.qsf", *claude.flags, "--n", 2, "--allow-missing", "--out", "runs/pilot")
    async with chatting(claude) as chat:
        replies = [await chat("check_design", design="s.qsf"), await chat("get_run", run_id="pilot")]

    assert (done.code, len(requests)) == (0, 2), done.err
    assert marks_in(*requests, *replies) == set()
    assert leaks(silab, "runs/pilot") == {}


def test_a_studys_own_words_and_its_respondents_stay_in(silab, claude, requests):
    write_real_pack()
    conditions = {
        "real": {"scenarios": ["survey"], "overrides": {"pack": "pack", "strategies": ["demographics"]}},
        "forum": {"scenarios": ["neighborhood_forum"], "overrides": {"num_agents": 2, "num_steps": 1}},
    }
    study = {
        "schema_version": 1,
        "study": {"name": "voices", "question": f"{STUDY}, by {EMAIL}?", "scenarios": ["survey"]},
        "hypotheses": {"h1": {"statement": f"{STUDY} holds. Ring {PHONE}.", "conditions": conditions}},
    }
    Path("study.yaml").write_text(json.dumps(study))
    done = silab("study", "run", "study.yaml", *claude.flags, "--max-cost", 5)
    runs = [journal.parent for journal in Path().rglob("journal.sqlite")]

    assert (done.code, len(runs)) == (0, 2), done.err
    assert marks_in(*requests) == {NAME, TOWN}
    assert [leaks(silab, run) for run in runs] == [{}, {}]


# Links


@pytest.fixture
def outside(tmp_path_factory):
    """A file that is in none of the chat's folders."""
    file = tmp_path_factory.mktemp("outside") / "diary.txt"
    file.write_text(ALL_OF_THEM)
    return file


@needs_links
async def test_a_chat_reads_nothing_through_a_link(silab, claude, pilot, outside):
    qsf.saved(qsf.question("keen", text='Do you like it? <img src="https://example.org/shop.png">'))
    Path("media").mkdir()
    Path("media/shop.txt").symlink_to(outside)
    first = write_real_pack() / f"{NAME}.json"
    first.symlink_to(first.rename(outside.with_name("persona.json")))
    pilot("--n", 2)
    journal = Path("runs/pilot/journal.sqlite")
    journal.symlink_to(journal.rename(outside.with_name(journal.name)))
    async with chatting(claude) as chat:
        refusals = [
            await chat("check_design", design="s.qsf", media="media", refused=True),
            await chat("start_run", design="design.yaml", pack="pack", dry_run=True, refused=True),
            await chat("get_run", run_id="pilot", refused=True),
        ]
        Path("media/shop.txt").unlink()
        Path("shop.txt").write_text("A corner shop")
        Path("media/shop.txt").symlink_to(Path("shop.txt").absolute())
        within = await chat("check_design", design="s.qsf", media="media")

    assert all("is a link out of the folders" in refusal for refusal in refusals)
    assert "A corner shop" in within


@needs_links
async def test_nothing_is_written_through_a_link(silab, claude, pilot, outside):
    pilot("--n", 4)
    run = Path("runs/pilot")
    async with chatting(claude) as chat:
        await chat("export_run", run_id="pilot")
        silab("report", run)
        written = [*run.glob("wide/*"), *run.glob("figures/*"), *run.glob("*.csv"), *run.glob("rep*")]
        for path in [*written, *(run / f"{name}.part" for name in ("export-wide", "responses.csv", "replication.zip"))]:
            path.unlink(missing_ok=True)
            path.symlink_to(outside)
        await chat("export_run", run_id="pilot")
        (run / "scores.json").unlink()
        pilot("--n", 4)
        assert silab("report", run).code == 0
        assert [path for path in written if path.is_symlink()] == []

        (run / "run.lock").unlink(missing_ok=True)
        (run / "run.lock").symlink_to(outside)
        await chat("get_run", run_id="pilot", refused=True)
        (run / "run.lock").unlink()

        (run / "wide").rename(run / "before")
        (run / "wide").symlink_to(outside.parent)
        assert "is a link out of the folders" in await chat("export_run", run_id="pilot", refused=True)

    assert (outside.read_text(), list(outside.parent.iterdir())) == (ALL_OF_THEM, [outside])


# A full disk


async def test_a_full_disk_gets_a_message_and_loses_nothing(silab, claude, pilot, monkeypatch):
    def no_room_to_write(*_):
        raise OSError(errno.ENOSPC, os.strerror(errno.ENOSPC))

    class NoRoomForTheIndex(sqlite3.Connection):
        def execute(self, *_):
            raise sqlite3.OperationalError("disk I/O error")

    pilot("--n", 2)
    run = Path("runs/pilot")
    before = {path.name: path.read_bytes() for path in run.iterdir() if path.suffix != ".lock"}
    with monkeypatch.context() as patch:
        patch.setattr(os, "fsync", no_room_to_write)
        unwritten = silab("report", run)
    with monkeypatch.context() as patch:
        connect = sqlite3.connect
        patch.setattr(sqlite3, "connect", lambda *given, **how: connect(*given, **how, factory=NoRoomForTheIndex))
        unread = [silab(command, run) for command in ("analyze", "report", "export", "power")]
        async with chatting(claude) as chat:
            refusal = await chat("get_run", run_id="pilot", refused=True)

    assert (unwritten.code, "report.html: cannot write it (No space left" in unwritten.err) == (2, True)
    assert [(done.code, "Is the disk full" in done.err) for done in unread] == [(3, True)] * 4
    assert "Is the disk full" in refusal
    assert {path.name: path.read_bytes() for path in run.iterdir() if path.suffix != ".lock"} == before
    assert Run(run).statuses["ok"] == 4


# Runs that an earlier release cut off


def cut_off_unmasked(silab, claude, monkeypatch, command, after):
    """As 0.2.0 left it, which masked nothing."""
    script, begun = claude.script, len(claude.requests)

    def until_the_credit_ends(request):
        if len(claude.requests) > begun + after:
            raise Fault(402, "Your credit balance is too low.")
        return script(request)

    with monkeypatch.context() as earlier:
        earlier.setattr("silab.recipes.base.__version__", "0.2.0")
        earlier.setattr("silab.recipes.coding.masked", str)
        earlier.setattr("silab.populations.packs.without_contacts", str)
        earlier.setattr(claude, "script", until_the_credit_ends)
        assert silab(*command, "--concurrency", 1).code != 0


def test_a_coding_that_was_cut_off_needs_a_yes_and_goes_on_masked(silab, claude, pilot, requests, monkeypatch):
    pilot("--n", 2)
    texts = [f'Ring {PHONE},\n"or" write to {EMAIL}, says guest {guest}' for guest in "ABCDEF"]
    write_table("people.csv", [["shop", "why"], *(["cheap", text] for text in texts)])
    Path("book.yaml").write_text("codes: {price: It names the price.}")
    command = (*CODE, *claude.flags, "--human", "people.csv", "--codebook", "book.yaml")
    requests.clear()
    cut_off_unmasked(silab, claude, monkeypatch, (*command, "--send-texts"), after=3)
    assert (len(requests), marks_in(*requests)) == (3, {EMAIL, PHONE})
    requests.clear()

    assert (silab(*command, "--yes").code, requests) == (2, [])
    assert silab(*command, "--send-texts").code == 0
    assert (len(requests), marks_in(*requests)) == (2 + len(texts) - 3, set())
    assert any("[phone]" in request and "says guest" in request for request in requests)


def test_a_pilot_that_was_cut_off_goes_on_without_its_personas_contacts(silab, claude, requests, monkeypatch):
    for file in (pack := write_real_pack()).glob("*.json"):
        file.write_text(file.read_text().replace('"none"', f'"{EMAIL}, {PHONE}"'))
    Path("design.yaml").write_text('questions: [{id: bus, text: "By bus?", options: ["Yes", "No"]}]')
    command = ("pilot", "design.yaml", *claude.flags, "--pack", pack, "--n", 5, "--out", "run")
    cut_off_unmasked(silab, claude, monkeypatch, command, after=2)
    assert {EMAIL, PHONE} <= marks_in(*requests)
    requests.clear()

    assert silab(*command).code == 0
    assert sum("[email], [phone]" in request for request in requests) == len(requests) == 3


@pytest.mark.parametrize("flags", [("--wide",), ("--format", "qualtrics")])
def test_a_pilots_export_is_never_taken_for_people(silab, pilot, flags):
    pilot("--n", 8)
    Path("export.csv").write_text(silab("export", "runs/pilot", *flags).out, encoding="utf-8")
    assert silab("analyze", "design.yaml", "--human", "export.csv").out.count("No person gave them") == 1
    refused = silab("bank", "add", "mine", "design.yaml", "export.csv")
    assert (refused.code, "no person gave these answers" in refused.err) == (2, True)
