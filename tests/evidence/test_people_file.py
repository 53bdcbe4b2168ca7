"""People's files as survey software saves them, read against a design."""

import csv
import json
from pathlib import Path
from statistics import fmean

import pytest

from silab.base.errors import InputError
from silab.designs.compiling import design_of
from silab.designs.measures import measures_of
from silab.designs.questionnaires.loading import QUESTIONNAIRE_FILE, read_design, stored_design
from silab.evidence.people.reading import FieldColumn, Wanted, read_people
from tests.people import answers_by_cell, answers_in
from tests.qsf import flow_of, question, randomizer, setting

TEXT = "How keen are you to join?"
LABELS = ["Not at all", "Slightly", "Moderately", "Very", "Extremely"]
KEEN = {"id": "keen", "text": TEXT, "scale": LABELS}
PEOPLE = [(arm, value + 2 * (arm == "bonus")) for arm in ("plain", "bonus") for value in (1, 2, 2, 3, 2) * 4]
OWN_IDS = {"Status": "status", "Finished": "finished", "ResponseId": "_recordId"}


@pytest.fixture(autouse=True)
def in_empty_folder(monkeypatch, tmp_path):
    monkeypatch.chdir(tmp_path)


def gym(*questions):
    factors = {"arm": {"plain": "at the usual price", "bonus": "for free"}}
    return read_design({"factors": factors, "vignette": "Join {arm}.", "questions": questions or [KEEN]}).design()


def gym_flow(factor="arm", **choices):
    draw = randomizer(setting(**{factor: "plain"}), setting(**{factor: "bonus"}))
    return design_of(flow_of(draw, question("keen", **{"choices": LABELS, **choices})))


def saved(*rows):
    with Path("people.csv").open("w", newline="", encoding="utf-8") as file:
        csv.writer(file).writerows(rows)
    return Path("people.csv")


def export(names, rows, ids=None):
    ids = ids or [OWN_IDS.get(name, "QIDkeen" if name == "keen" else name) for name in names]
    labels = ["Response Type" if (at, name) == (0, "Status") else name for at, name in enumerate(names)]
    return saved(names, labels, [json.dumps({"ImportId": id_}) for id_ in ids], *rows)


def effect(path, design, factor="arm"):
    """With the number of people."""
    values = {"plain": [], "bonus": []}
    for response in answers_in(path, design):
        values[response.levels[factor]].append(response.value)
    return fmean(values["bonus"]) - fmean(values["plain"]), sum(map(len, values.values()))


@pytest.mark.parametrize("heading", [TEXT, "how keen are you\nto join", "How.keen.are.you.to.join.", f"G01Q02. {TEXT}"])
def test_google_forms_heads_a_column_with_its_question(heading):
    rows = [("1/2/2026 10:00:00", arm, LABELS[value - 1]) for arm, value in PEOPLE]
    assert effect(saved(["Timestamp", "arm", heading], *rows), gym()) == (2, 40)


@pytest.mark.parametrize(
    ("text", "headings"),
    [
        (TEXT, [TEXT, TEXT]),
        (TEXT, [TEXT, f"{TEXT}.1"]),
        ("Would you join {arm}?", ["Would you join at the usual price?", "Would you join for free?"]),
    ],
)
def test_each_arm_may_have_its_own_copy_of_a_question(text, headings):
    rows = [(arm, value, "") if arm == "plain" else (arm, "", value) for arm, value in PEOPLE]
    assert effect(saved(["arm", *headings], *rows), gym({**KEEN, "text": text})) == (2, 40)


def test_questions_that_read_the_same_are_never_guessed():
    design = gym({**KEEN, "id": "before"}, KEEN)
    with pytest.raises(InputError, match="could hold before or keen"):
        answers_in(saved(["arm", TEXT, TEXT], ["plain", 1, 2]), design)
    answers = answers_in(saved(["arm", "before", TEXT], ["plain", 1, 2]), design)
    assert {response.question: response.value for response in answers} == {"before": 1, "keen": 2}
    with pytest.raises(InputError, match="could both be 'keen'"):
        answers_in(saved(["arm", TEXT, TEXT], ["plain", 1, 2]), gym())


def test_ticked_boxes_are_found_by_their_question_too():
    design = gym(KEEN, {"id": "days", "text": "Which days?", "several": ["Mon", "Tue, late", "Wed"]})
    path = saved(["arm", TEXT, "Which days?"], ["plain", 1, "Mon, Tue, late"], ["bonus", 1, "Tue, late"])
    assert [said.chosen for said in answers_in(path, design)[2:]] == [("Mon", "Tue, late"), ("Tue, late",)]


@pytest.mark.parametrize("prefix", ["gym.1.player.", "player.", "GYM.1.PLAYER."])
def test_otree_names_a_field_after_its_player(prefix):
    names = ["participant.code", "participant._index_in_pages", f"{prefix}arm", f"{prefix}keen", f"{prefix}age"]
    rows = [(f"c{at}", 3, arm, value, 30) for at, (arm, value) in enumerate(PEOPLE)]
    path = saved(names, *rows, ["left", 1, "", "", ""], *[["z", 0, "", "", ""]] * 4)
    assert effect(path, gym()) == (2, 40)
    assert set(read_people(path, gym(), Wanted({"age": FieldColumn(["age"])})).fields["age"]) == {30}


@pytest.mark.parametrize("design", [gym, gym_flow])
@pytest.mark.parametrize("column", ["ResponseId", "participant.code", "Subject ID", "Versuchsperson"])
def test_several_rows_of_a_person_are_refused(design, column):
    rows = [(f"R_{at}", trial, arm, value) for at, (arm, value) in enumerate(PEOPLE) for trial in range(6)]
    with pytest.raises(InputError, match=f"row 3: {column} 'R_0' is also in row 2"):
        answers_in(saved([column, "trial", "arm", "keen"], *rows), design())


@pytest.mark.parametrize(("column", "id_of"), [("run", "{}1".format), ("Correo", "p{}@example.org".format)])
def test_ids_are_known_under_any_name_and_with_uneven_rows(column, id_of):
    rows = [(id_of(at), trial, *person) for at, person in enumerate(PEOPLE) for trial in range(2 + at % 2)]
    with pytest.raises(InputError, match=f"row 3: {column} .* is also in row 2"):
        answers_in(saved([column, "trial", "arm", "keen"], *rows), gym())


def test_a_shared_age_joins_nobody():
    rows = [(20 + at % 12, *person) for at, person in enumerate(PEOPLE)]
    assert effect(saved(["years", "arm", "keen"], *rows), gym()) == (2, 40)


@pytest.mark.parametrize("heading", ["keen", TEXT])
def test_a_table_of_counts_is_not_ten_people(heading):
    rows = [(arm, value, 7 * value) for arm in ("plain", "bonus") for value in range(1, 6)]
    with pytest.raises(InputError, match="count people, in the column Freq"):
        answers_in(saved(["arm", heading, "Freq"], *rows), gym())
    assert effect(saved(["arm", heading, "Freq"], *[(*person, 3) for person in PEOPLE]), gym()) == (2, 40)


def test_copies_of_a_row_count_once():
    rows = [(f"R_{at}", arm, value) for at, (arm, value) in enumerate(PEOPLE)]
    assert effect(export(["ResponseId", "arm", "keen"], rows * 6), gym_flow()) == (2, 40)


@pytest.mark.parametrize("id_", ["", "NA", "REDACTED"])
def test_ids_that_were_removed_join_nobody(id_):
    assert effect(saved(["ResponseId", "arm", "keen"], *[(id_, *person) for person in PEOPLE]), gym()) == (2, 40)


def test_a_score_counts_a_person_once(silab):
    Path("model.csv").write_text("value\n1\n2\n")
    saved(["ResponseId", "value"], ["R_1", 10], ["R_2", 50], ["R_1", 20])
    refused = silab("score", "model.csv", "--human", "people.csv", "--protocol", "dictator_game")
    assert (refused.code, "'R_1' is also in row 2" in refused.err) == (2, True)


@pytest.mark.parametrize(("name", "id_"), [("Status", "Status"), ("Status", "status"), ("Finished", "Finished")])
def test_a_condition_may_be_named_like_a_column_of_qualtrics(name, id_):
    rows = [("IP Address", "True", LABELS[value - 1], arm) for arm, value in PEOPLE]
    rows.append(("Survey Preview", "True", LABELS[4], "plain"))
    path = export(["Status", "Finished", "keen", name], rows, ["status", "finished", "QIDkeen", id_])
    assert effect(path, gym_flow(name), name) == (2, 40)


def test_a_condition_named_status_marks_nobody_as_spam():
    design = design_of(flow_of(randomizer(setting(Status="spam"), setting(Status="ham")), question("keen")))
    path = export(["Status", "keen", "Status"], [(0, 1, "spam"), (0, 1, "ham")], ["status", "QIDkeen", "Status"])
    assert len(list(answers_in(path, design))) == 2


@pytest.mark.parametrize(
    ("own", "cells", "label"),
    [("Status", ["IP Address"], "7"), ("Status", [0], "6"), ("Finished", ["TRUE"], "7"), ("Finished", [1], "6")],
)
def test_qualtrics_own_columns_show_whether_numbers_are_labels(own, cells, label):
    design = gym_flow(choices=list(map(str, range(11))))
    (response,) = answers_in(export([own, "keen", "arm"], [(*cells, 7, "plain")]), design)
    assert (response.chosen[0], response.value) == (label, float(label))
    with pytest.raises(InputError, match="labels or their codes"):
        answers_in(export(["keen", "arm"], [(7, "plain")]), design)


def test_they_show_it_for_a_written_design_too():
    design = gym({**KEEN, "scale": ["0", "1", "2", "3 or more"]})
    (response,) = answers_in(export(["Status", "keen", "arm"], [("IP Address", 2, "plain")]), design)
    assert response.chosen[0] == "2"


def test_a_code_of_two_options_is_never_given_to_one():
    days = ["Monday", "Tuesday", "Saturday", "Sunday"]
    design = gym_flow(choices=days, RecodeValues={"1": "0", "2": "0", "3": "1", "4": "1"})
    answers = answers_in(export(["keen", "arm"], [(day, "plain") for day in days]), design)
    assert [response.chosen[0] for response in answers] == days
    with pytest.raises(InputError, match="'0' stands for both 'Monday' and 'Tuesday'"):
        answers_in(export(["keen", "arm"], [(0, "plain")]), design)


def test_options_that_share_a_code_keep_their_own_shares():
    days = ["Monday", "Tuesday", "Saturday", "Sunday"]
    design = gym_flow(choices=days, RecodeValues={"1": "0", "2": "0", "3": "1", "4": "1"})
    path = export(["keen", "arm"], [(days[value - 1], arm) for arm, value in PEOPLE if arm == "plain"])
    values = answers_by_cell(path, design, [])["keen"]["plain"]
    shares = [fmean(map(measure.value, values)) for measure in measures_of(design.asks[0].question)]
    assert shares == [0.2, 0.6, 0.2, 0]


DAY = {"id": "day", "text": "Which day?", "options": {"Monday": 1, "Tuesday": 1, "Sunday": 2}}


def test_a_written_value_never_comes_to_mean_another_option():
    (response,) = answers_in(saved(["arm", "day"], ["plain", 2]), gym(DAY))
    assert response.chosen[0] == "Sunday"
    with pytest.raises(InputError, match="row 2"):
        list(answers_in(saved(["arm", "day"], ["plain", 1]), gym(DAY)))


def test_a_stored_design_whose_options_share_a_value_counts_nobody_twice():
    def stored(*questions):
        return stored_design({"questions": {QUESTIONNAIRE_FILE: json.dumps({"title": "Gym", "questions": questions})}})

    path, notes = saved(["keen", "day"], [2, "Monday"]), []
    assert answers_by_cell(path, stored(KEEN, DAY), notes) == {"keen": {"everyone": [2]}}
    assert "Options of day have the same value" in notes[0]
    with pytest.raises(InputError, match="Options of day have the same value"):
        answers_by_cell(path, stored(DAY), [])


DAYS = ["Mon; early", "Tue, late", "Wed"]


def days_flow():
    days = question("days", selector="MAVR", choices=[*DAYS, "Never"], AnalyzeChoices={"4": "No"})
    return design_of(flow_of(question("keen", choices=LABELS), days))


def days_read(path, design):
    answers = read_people(path, design).answers
    return dict(answers[answers["question"] == "days"][["subject", "chosen"]].values)


@pytest.mark.parametrize("ticks", [["1", "1", "1"], DAYS])
def test_ticked_boxes_are_read_from_a_column_for_each(ticks):
    ids = [json.dumps({"ImportId": "QIDdays", "choiceId": code}) for code in "123"]
    names = ["keen", "days_1", "days_2", "days_3"]
    rows = [[1, ticks[0], "", ticks[2]], [1, "", "", ""], [1, 0, ticks[1], 0], [1, 0, 0, 0]]
    expected = {0: (DAYS[0], DAYS[2]), 1: (), 2: (DAYS[1],), 3: ()}

    assert days_read(saved(names, names, ['{"ImportId":"QIDkeen"}', *ids], *rows), days_flow()) == expected
    assert days_read(saved(names, *rows), days_flow()) == expected


def test_a_ticked_label_may_hold_any_mark_and_what_is_no_label_is_named():
    cells = ["Mon; early,Tue, late", "Mon; early; Wed", "Mon; early"]
    path = saved(["keen", "days"], *([1, cell] for cell in cells))
    assert days_read(path, days_flow()) == {0: tuple(DAYS[:2]), 1: (DAYS[0], DAYS[2]), 2: (DAYS[0],)}

    (note,) = read_people(saved(["keen", "days"], [1, "Sun"]), days_flow()).notes
    assert note.startswith("days is left out")
