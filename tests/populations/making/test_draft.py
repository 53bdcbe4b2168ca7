import random
from pathlib import Path

import pandas as pd
import pyreadstat
import pytest
from hypothesis import given
from hypothesis import strategies as st

from silab.base.files import parse_yaml
from silab.populations.making.writing import yaml_text
from silab.populations.packs import load_pack

QUALTRICS = (
    """\
StartDate,IPAddress,ResponseId,RecipientEmail,LocationLatitude,LocationLongitude,Q1,Q2,Q3,Q4
Start Date,IP Address,Response ID,Recipient Email,Location Latitude,Location Longitude,"How old are you,
in years?",Which pets do you have?,What is your home address?,How should towns address litter?
"""
    + ",".join(f'"{{""ImportId"":""c{n}""}}"' for n in range(10))
    + """
2024-01-02 10:00:00,192.0.2.1,R_1a,a@example.org,51.5012,-0.1419,34,"2,5",Rose Cottage,Fines
2024-01-02 11:00:00,192.0.2.2,R_2b,b@example.org,48.8584,2.2945,61,1,The Old Mill,Bins
"""
)


@pytest.fixture
def pack_from(silab, tmp_path):
    def run(name, text=None):
        if text is not None:
            (tmp_path / name).write_text(text, encoding="utf-8")
        drafted = silab("personas", "init", name, "--out", "map.yaml")
        built = silab("personas", "build", "map.yaml", name, "--out", "pack")
        assert (drafted.code, built.code, "Warnings" in built.out) == (0, 0, False), drafted.err + built.out + built.err
        return list(load_pack(tmp_path / "pack"))

    return run


def fields(persona):
    return {name: text for module in persona.modules.values() for name, text in module.items()}


def test_a_qualtrics_export_gives_two_people_and_nothing_that_locates_them(pack_from):
    assert list(map(fields, pack_from("survey.csv", QUALTRICS))) == [
        {"age": "34", "which_pets_do_you_have": "choice 2; choice 5"},
        {"age": "61", "which_pets_do_you_have": "choice 1"},
    ]


def test_none_and_na_are_answers_but_na_among_numbers_is_missing(pack_from):
    people = pack_from("survey.csv", "religion,country,age\nNone,NA,NA\nCatholic,US,40\n")
    assert (fields(people[0]), people[1].traits["age"]) == ({"religion": "None", "country": "NA"}, 40)


def test_a_dot_or_dash_is_no_answer(pack_from):
    assert list(map(fields, pack_from("survey.csv", "age,sex\n.,F\n30,-\n"))) == [{"gender": "F"}, {"age": "30"}]


def test_a_stata_missing_value_is_absent(pack_from, tmp_path):
    frame = pd.DataFrame({"age": [2, 4, "a"], "job": ["cook"] * 3})
    pyreadstat.write_dta(frame, str(tmp_path / "survey.dta"), missing_user_values={"age": ["a"]})
    assert [person.traits.get("age") for person in pack_from("survey.dta")] == [2, 4, None]


@pytest.mark.parametrize(("name", "write"), [("s.dta", pyreadstat.write_dta), ("s.sav", pyreadstat.write_sav)])
def test_two_codes_with_one_label_stay_apart(pack_from, tmp_path, name, write):
    labels = {"v1": {1: "Other", 2: "Other", -9: "Refused"}}
    frame = pd.DataFrame({"v1": [1, 2, -9], "age": [20, 30, 40]})
    write(frame, str(tmp_path / name), column_labels=["Main job", "Age"], variable_value_labels=labels)
    assert [fields(person).get("main_job") for person in pack_from(name)] == ["Other (1)", "Other (2)", None]


def test_identifiers_are_known_by_name_or_by_content(pack_from):
    header = "caseid,Full Name,zip_code,x1,x2,x3,x4,party_id,weight,body weight\n"
    rows = [
        f"{n * 7},Ann,10001,p{n}@example.org,{n},note {n},555-010-{n:04},Green,1.5,{60 + 2 * n}\n" for n in range(9)
    ]
    first = pack_from("survey.csv", header + "".join(rows))[0]
    assert (fields(first), first.weight) == ({"party": "Green", "body_weight": "60"}, 1.5)


def test_decimal_commas_are_not_choices(pack_from):
    people = pack_from("survey.csv", "age;height;pets\n30;1,75;1,2,5\n-99;1,8;2,5\n")
    assert fields(people[1]) == {"height": "1.8", "pets": "choice 2; choice 5"}


def test_a_draft_replaces_no_file_and_needs_a_usable_column(silab, tmp_path):
    (tmp_path / "survey.csv").write_text("email\na@example.org\n")
    assert "no column" in silab("personas", "init", "survey.csv").err
    assert "already exists" in silab("personas", "init", "survey.csv", "--out", "survey.csv").err


def labelled(*labels):
    ids = ",".join(f'"{{""ImportId"":""QID{n}""}}"' for n in range(len(labels)))
    return ",".join(f'"{label}"' for label in labels) + f"\n{ids}\n"


@pytest.mark.parametrize(
    ("name", "label", "field"),
    [
        ("FAEDUC", "What is the highest level of education your father completed?", "father"),
        ("Q1", "What is the highest level of education that was ever completed by your mother?", "mother"),
        ("Q1", "What is the highest degree you expect to get?", "expect"),
        ("Q1", "Highest education of the respondent's landlord", "landlord"),
        ("spouse_educ", "Highest level of education", "spouse"),
        ("Q1", "How old are your children?", "children"),
        ("Q1", "What is your age at first marriage?", "marriage"),
        ("age", "Age of your youngest child", "child"),
        ("gender", "What is the gender of your partner?", "partner"),
        ("country", "Where were you born?", "born"),
    ],
)
def test_what_is_not_the_respondents_own_stays_a_plain_field(pack_from, name, label, field):
    (person,) = pack_from("survey.csv", f"{name},Q9\n{labelled(label, 'Do you cycle?')}4,Yes\n")
    assert (person.traits, list(person.modules)) == ({}, ["survey"])
    assert field in next(iter(person.modules["survey"]))


def test_the_respondents_own_traits_are_found_beside_anothers(pack_from):
    labels = labelled(
        "What is the highest level of education your father completed?",
        "What is the highest level of education you have completed?",
        "What is your age (in years)?",
    )
    (person,) = pack_from("survey.csv", f"Q1,Q2,Q3\n{labels}Doctorate,Primary school,40\n")
    assert person.traits == {"education": "Primary school", "age": 40}


def test_a_legacy_export_gives_no_names(pack_from):
    text = (
        "V1,V2,V3,V5,V10,Q1,Q2\nResponseID,ResponseSet,Name,EmailAddress,Finished,What is your age?,Do you like tea?\n"
    )
    text += "".join(f'R_{n}abc,Default Response Set,"Person{n}, Test",,1,3{n},1\n' for n in range(3))
    assert list(map(fields, pack_from("survey.csv", text))) == [
        {"age": f"3{n}", "do_you_like_tea": "1"} for n in range(3)
    ]


def test_columns_of_one_name_become_two_fields(pack_from):
    person, *_ = pack_from("survey.csv", f"Q1,Q2,Q2\n{labelled('Age', 'Tea?', 'Milk?')}" + "30,Yes,No\n" * 3)
    assert fields(person) == {"age": "30", "tea": "Yes", "milk": "No"}


def test_a_long_answer_builds(pack_from):
    long = (
        "I think that the council should spend more on buses and trains even if parking in the town centre then costs"
    )
    answers = [f"{long} {'x' * extra} more" for extra in range(1, 20, 6)]
    people = pack_from("survey.csv", "view\n" + "\n".join(answers * 3))
    assert [fields(person)["view"] for person in people] == answers * 3


WORDS = st.lists(st.text("ab :#'\"-?*&{[,é\n", max_size=30) | st.just("some words " * 6), max_size=4).map(" ".join)


@given(st.dictionaries(WORDS, WORDS, max_size=3))
def test_written_yaml_reads_back(values):
    data = {"modules": {"survey": {"view": {"values": values}}}}
    assert parse_yaml(yaml_text(data), "f") == data


def test_a_stata_float_is_the_number_that_was_typed(pack_from, tmp_path):
    frame = pd.DataFrame({"hours": [5.1, None, 123450000], "share": [0.1, 0.2, 0.123046875]})
    frame.astype({"hours": "float32"}).to_stata(tmp_path / "survey.dta", write_index=False)
    assert [fields(person).get("hours") for person in pack_from("survey.dta")] == ["5.1", None, "123450000"]


def test_prolifics_export_gives_those_who_took_part(silab):
    export = Path(__file__).with_name("panel_export.csv")
    silab("personas", "init", export, "--out", "map.yaml")
    assert "4 returned" in silab("personas", "build", "map.yaml", export, "--out", "pack").out
    people = list(load_pack("pack"))
    assert [person.traits["age"] for person in people] == [21, 25, 33, 37, 45, 49, 57, 61]
    assert fields(people[1]) == {"age": "25", "gender": "Female", "race": "Black", "country": "Canada"}


def survey_with(column, cells):
    rows = (f"{18 + n * 7 % 41},{'Frau' if n % 2 else 'Mann'},{cell}\n" for n, cell in enumerate(cells))
    return f"Alter,Geschlecht,{column}\n" + "".join(rows)


DRAW = random.Random(0)


@pytest.mark.parametrize(
    ("column", "cells"),
    [
        ("Vorname", [f"Anna{'xyz'[n % 3]}{'abcdefghijklmnopq'[n % 17]}" for n in range(50)]),
        ("Nachname", [f"Müller-{'ABCDEFGHIJ'[n % 10]}" for n in range(50)]),
        ("Wohnort", [f"Bad {'ABCDEFGHIJKL'[n % 12]}" for n in range(50)]),
        ("Wohnort", ["Kleinau", "Großau"] * 25),
        ("Vorname", ["Anna", "Ben"] * 25),
        *(("Datum", [date] * 50) for date in ("2025/03/13", "13 Mar 2025", "13. März 2025", '"March 13, 2025"')),
        ("asuinpaikka", [f"Kylä {'ABCDEFGHIJKL'[n % 12]}" for n in range(50)]),
        ("Beruf", [f"Leiter der Abteilung {n}" for n in range(50)]),
        ("姓名", [chr(0x738B + n % 20) for n in range(400)]),
        ("etunimi", ["Aino", "Eero", "Helmi"]),
        ("Anmerkung", ["Gruß von Anna", "Gruß von Ben", *[""] * 48]),
        ("PLZ", [DRAW.choice(["80331", "10115", "01067"]) for _ in range(50)]),
        ("Handy", ["+491701234567", "01519876500", *[""] * 48]),
        ("Matrikel", [DRAW.randrange(10**6, 10**7) for _ in range(49)] + ["keine"]),
        ("Platz", DRAW.sample(range(100, 999), 50)),
        ("Breite", [f"48.{DRAW.randrange(1000, 9999)}" for _ in range(50)]),
    ],
)
def test_a_column_of_rare_texts_or_codes_is_left_out_under_any_name(pack_from, column, cells):
    people = pack_from("survey.csv", survey_with(column, cells))
    assert {name for person in people for name in (*fields(person), *person.traits)} == {"Alter", "Geschlecht"}


@pytest.mark.parametrize(
    "cells",
    [
        ["nie"] * 4 + ["selten"] * 14 + ["oft"] * 22 + ["immer"] * 10,
        ["Strongly disagree", "Prefer not to say"] + ["Agree"] * 48,
        [str(1950 + n * 3 % 47) for n in range(50)],
        [str(1200 + 100 * n) for n in range(50)],
        [str(n * n % 31) for n in range(50)],
    ],
    ids=["a scale", "usual answers", "years", "amounts", "counts"],
)
def test_categories_and_quantities_stay(pack_from, cells):
    assert [fields(person)["frage"] for person in pack_from("survey.csv", survey_with("Frage", cells))] == cells


@pytest.mark.parametrize(
    ("column", "usual", "rare"),
    [("Beruf", "Lehrer", "Bürgermeisterin von Au"), ("Ort", "Berlin", "Kleinau"), ("Kinder", "2", "1701234567")],
)
def test_a_rare_value_among_common_ones_reaches_no_persona(silab, tmp_path, column, usual, rare):
    (tmp_path / "survey.csv").write_text(survey_with(column, [rare] * 2 + [usual] * 48), encoding="utf-8")
    silab("personas", "init", "survey.csv", "--out", "map.yaml")
    silab("personas", "build", "map.yaml", "survey.csv", "--out", "pack")
    written = "".join(path.read_text("utf-8") for path in [tmp_path / "map.yaml", *(tmp_path / "pack").iterdir()])
    assert rare not in written
    assert sum(usual in fields(person).values() for person in load_pack("pack")) == 48


def test_names_that_were_turned_into_labelled_codes_are_left_out(pack_from, tmp_path):
    frame = pd.DataFrame({"age": [30] * 40, "vorname": [n % 20 for n in range(40)]})
    labels = {"vorname": {n: f"Anna {n}" for n in range(20)}}
    pyreadstat.write_dta(frame, str(tmp_path / "s.dta"), variable_value_labels=labels)
    assert fields(pack_from("s.dta")[0]) == {"age": "30"}


def test_a_respondent_with_several_rows_makes_no_name_common(silab, tmp_path):
    rows = (f"R_{person},{trial},Anna {person}\n" for person in range(4) for trial in range(12))
    (tmp_path / "survey.csv").write_text("ResponseId,trial,Vorname\n" + "".join(rows))
    assert "a person must count once" in silab("personas", "init", "survey.csv").err


@pytest.mark.parametrize(
    ("column", "cells", "guess"),
    [
        ("wt", [2.9, 3.4, 3.1, 4.0], "wt is taken for the survey weight"),
        ("Gewicht", [5200, 4100, 900, 7000], "No column is taken for a survey weight"),
        ("Note", ['"1,3"', '"1,7"', '"2,3"', 3], "taken for several choices"),
        ("Note", ['"1,3"', '"2,1"', '"2,3"', 3], "taken for a decimal"),
        ("gain", [-9, 3, 15, 40], "took -9 for no answer"),
        ("years", [60, 61, 62, 99], "took 99 for no answer"),
    ],
)
def test_a_guess_stops_the_build_until_it_is_checked(silab, column, cells, guess):
    Path("s.csv").write_text(f"sex,{column}\n" + "".join(f"F,{cell}\n" for cell in cells))
    assert guess in silab("personas", "init", "s.csv", "--out", "map.yaml").err
    refused = silab("personas", "build", "map.yaml", "s.csv", "--out", "pack")
    assert (refused.code, guess in refused.err, Path("pack").exists()) == (2, True, False)

    mapping = parse_yaml(Path("map.yaml").read_text(), "map.yaml")
    del mapping["unsettled"]
    Path("map.yaml").write_text(yaml_text(mapping))
    assert silab("personas", "build", "map.yaml", "s.csv", "--out", "pack").code == 0


def test_the_weights_of_a_subset_need_not_average_1(pack_from):
    people = pack_from("s.csv", "sex,weight\nF,1.9\nM,0.9\nF,1.6\nM,1.2")
    assert people[0].weight / people[1].weight == pytest.approx(1.9 / 0.9)


def test_what_the_cells_settle_is_no_guess(pack_from):
    rows = ["0,-1,30,0.5", "1,0,-1,1.5", "2,1,31,0.8", "99,1,32,1.2"]
    people = pack_from("s.csv", "\n".join(["kids,mood,age,Pondération", *rows]))
    assert [person.weight for person in people] == [0.5, 1.5, 0.8, 1.2]
    assert [fields(people[at]) for at in (0, 1, 3)] == [
        {"kids": "0", "mood": "-1", "age": "30"},
        {"kids": "1", "mood": "0"},
        {"mood": "1", "age": "32"},
    ]


@pytest.mark.parametrize(
    ("column", "names"),
    [
        ("Q7", ["Maria Okafor", "Jan de Vries"]),
        ("Q7", ['"Okafor, Maria"', "J. Vries", "Prefer not to say"]),
        ("Abteilung", ["Frau Dr. Öztürk", "Herr Weiß"]),
        ("line_manager", ["okafor", "jan"]),
        ("Who is your supervisor?", ["Maria"]),
    ],
)
def test_a_name_that_many_gave_is_left_out(pack_from, column, names):
    people = pack_from("survey.csv", survey_with(column, names * 20))
    assert {name for person in people for name in fields(person)} == {"Alter", "Geschlecht"}


@pytest.mark.parametrize(
    ("column", "answers"),
    [
        ("frage", ["Very Likely", "Somewhat Likely"]),
        ("frage", ["Full Time", "Part Time", "Retired"]),
        ("manager", ["Yes", "No"]),
        ("supervisor", ["Very good", "Poor"]),
        ("frage", ["(1)", "(2)"]),
    ],
)
def test_answers_with_capitals_or_about_a_boss_stay(pack_from, column, answers):
    assert [fields(person)[column] for person in pack_from("s.csv", survey_with(column, answers * 20))] == answers * 20


@pytest.mark.parametrize("minus", ["({})", "{}-"])
def test_an_accountants_negative_is_a_guess_at_a_number(silab, minus):
    rows = [f"{minus.format(1200)},{minus.format(9)}", "300,1", "4000,2", "2500,3"]
    Path("s.csv").write_text("\n".join(["income,kids", *rows]))
    assert (
        f"income: {minus.format(1200)} is taken for -1200"
        in silab("personas", "init", "s.csv", "--out", "map.yaml").err
    )
    mapping = parse_yaml(Path("map.yaml").read_text(), "map.yaml")
    del mapping["unsettled"]
    Path("map.yaml").write_text(yaml_text(mapping))
    assert silab("personas", "build", "map.yaml", "s.csv", "--out", "pack").code == 0

    first = next(iter(load_pack("pack")))
    assert (fields(first), first.traits) == ({"income": "-1200"}, {"income": -1200})
