import gzip
from collections import Counter, defaultdict

import pandas as pd
import pytest

from silab.base.errors import InputError
from silab.populations.making import writing
from silab.populations.making.build import build_pack, read_survey
from silab.populations.making.mapping import load_mapping
from silab.populations.making.render import Renderer
from silab.populations.packs import load_pack

MAPPING = """
name: town
weight: wt
missing: [-9]
traits:
  age: &age {column: age, number: {min: 18, max: 80}, values: {80: 80 or older}}
modules:
  demographics:
    age: *age
    pet: {column: pet, values: {1: a cat, 2: a dog}}
    job: {column: job}
items:
  - {id: guns, column: q1, text: Gun laws?, scale: {1: Stricter, 3: Same, 2: Looser}, off_scale: {99: Unsure}}
"""
CLEAN = "age,pet,job,q1,wt\n80,1,café owner,2,0.5\n30,-9,None,99,1.125\n"


@pytest.fixture
def build(tmp_path):
    (tmp_path / "map.yaml").write_text(MAPPING, encoding="utf-8")

    def run(data, name="survey.csv", out="pack"):
        if data is not None:
            (tmp_path / name).write_bytes(data.encode() if isinstance(data, str) else data)
        _, survey = build_pack(load_mapping(tmp_path / "map.yaml"), tmp_path / name, tmp_path / out)
        return load_pack(tmp_path / out), survey.warnings

    return run


def test_codes_become_words_weights_and_answers(build):
    pack, warnings = build(CLEAN)
    first, second = pack
    assert first.modules == {"demographics": {"age": "80 or older", "pet": "a cat", "job": "café owner"}}
    assert (first.persona_id, first.weight, first.traits) == ("persona_001", 0.5, {"age": 80})
    assert (second.modules["demographics"], second.answers) == ({"age": "30", "job": "None"}, {"guns": "Unsure"})
    assert pack.info.items[0].scale == {"Stricter": 1, "Same": 2, "Looser": 3}
    assert (pack.info.generated, warnings) == (False, [])


@pytest.mark.parametrize(
    "data",
    [
        CLEAN.replace(",", ";").replace(".", ",").encode("cp1252"),
        CLEAN.replace(",", "\t").encode("utf-16"),
        CLEAN.replace("age,pet,job,q1,wt", "AGE,Pet,JOB,Q1,Wt").replace("\n", "\r\n,,,,\r\n"),
        CLEAN.replace("80,1,", "80.0,1.0,").replace("-9", "NA"),
        "Town survey\n\n" + CLEAN,
        gzip.compress(CLEAN.encode(), mtime=0),
    ],
)
def test_a_file_saved_another_way_builds_the_same_pack(build, data):
    assert dict(build(data, out="other")[0].files) == dict(build(CLEAN)[0].files)


def test_a_workbook_builds_the_same_pack(build, tmp_path):
    clean = dict(build(CLEAN)[0].files)
    pd.read_csv(tmp_path / "survey.csv", keep_default_na=False).to_excel(tmp_path / "survey.xlsx", index=False)
    assert dict(build(None, "survey.xlsx", "other")[0].files) == clean


def test_unknown_codes_are_reported_and_left_out(build):
    pack, warnings = build(CLEAN + "7,3,cook,often,1\n")
    assert pack.persona("persona_003").modules == {"demographics": {"job": "cook"}}
    assert [warning.split(": ")[::2] for warning in warnings] == [
        ["age", "'7' (1). Add those that identify nobody."],
        ["pet", "'3' (1). Add those that identify nobody."],
        ["q1", "'often' (1). Add those that identify nobody."],
    ]


def test_what_the_file_lacks_is_reported(build):
    pack, warnings = build("age,pet,wt\n40,-9,1\n-9,-9,1\n")
    assert (pack.ids, pack.info.modules, pack.info.items) == (["persona_001"], {"demographics": ("age",)}, ())
    for part in ("fields: pet, job", "items: guns", "1 row(s) with no answer"):
        assert part in " ".join(warnings)


def test_a_weight_that_the_file_lacks_is_never_passed_over(build):
    with pytest.raises(InputError, match="no column wt, which is the mapping's `weight`"):
        build("age,pet\n40,-9\n")


@pytest.mark.parametrize(
    ("data", "message"),
    [
        ("x,y\n1,2\n", "another year or survey"),
        ("age,wt\n", "no row"),
        ("age,wt\n40,-1\n", "row 2.*negative"),
        ("age,wt\n40,heavy\n", "row 2.*not a number"),
        ("age,wt\n40,0\n", "every weight"),
    ],
)
def test_a_bad_file_leaves_no_pack(build, tmp_path, data, message):
    with pytest.raises(InputError, match=message):
        build(data)
    assert not (tmp_path / "pack").exists()


def test_only_an_empty_folder_is_filled(build, tmp_path):
    (tmp_path / "pack").mkdir()
    before = dict(build(CLEAN)[0].files)
    with pytest.raises(InputError, match="already exists"):
        build(CLEAN.replace("30", "31"))
    assert dict(load_pack(tmp_path / "pack").files) == before


def test_an_interrupted_write_leaves_nothing(tmp_path):
    pack = load_pack()

    def personas():
        yield pack.persona("anes_001")
        raise KeyboardInterrupt

    with pytest.raises(KeyboardInterrupt):
        writing.write_pack(tmp_path / "pack", pack.info, personas())
    assert list(tmp_path.iterdir()) == []


def test_the_2020_file_gives_the_known_baselines(shared_data):
    mapping = load_mapping("anes2020")
    survey = read_survey(mapping, shared_data / "anes" / "anes2020_timeseries.csv.gz")
    renderer = Renderer(mapping, len(survey.respondents))
    info = renderer.info(survey.columns, name="anes2020", generated=False, source="")
    assert (len(survey.respondents), len(info.modules), len(info.items), survey.warnings) == (8280, 13, 22, [])
    needed = {coding.column for coding in (*mapping.items, *mapping.traits.values())}
    people = [renderer.persona(1, {name: one[name] for name in needed & set(one)}) for one in survey.respondents]

    def commonest(group):
        shares = []
        for item in (item for item in info.items if not item.stand_in):
            counts = defaultdict(Counter)
            for person in people:
                if person.answers.get(item.id) in item.choices:
                    counts[person.traits.get(group)][person.answers[item.id]] += 1
            shares.append(sum(max(one.values()) for one in counts.values()) / sum(map(Counter.total, counts.values())))
        return sum(shares) / len(shares)

    assert commonest(None) == pytest.approx(0.414, abs=0.002)
    assert commonest("party_id") == pytest.approx(0.474, abs=0.003)


def test_the_2024_subset_reports_what_it_lacks_and_fails_as_2020(shared_data):
    path = shared_data / "anes" / "anes2024_subset.csv.gz"
    survey = read_survey(load_mapping("anes2024"), path)
    assert len(survey.respondents) == 5521
    assert "13 of the 22 items" in " ".join(survey.warnings)
    with pytest.raises(InputError, match="another year"):
        read_survey(load_mapping("anes2020"), path)
