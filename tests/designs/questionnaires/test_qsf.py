import contextlib
import json

import pytest
from hypothesis import given
from hypothesis import strategies as st

from silab.base.errors import InputError
from silab.designs.compiling import design_of
from silab.designs.flows.findings import missing, mistakes
from silab.designs.questionnaires import read_design
from tests.qsf import (
    END,
    Walked,
    block,
    branch,
    entries,
    field_is,
    flow_of,
    group,
    logic,
    matrix,
    passage,
    question,
    randomizer,
    setting,
    survey,
    typed,
    validation,
)


def questions(*steps):
    return {ask.question.id: ask.question for ask in design_of(flow_of(*steps)).asks}


def named(*steps):
    return [(box.column, box.import_id) for item in flow_of(*steps).items.values() for box in item.boxes]


def gaps(flow):
    return {one["cause"]: [its["name"] for its in one["items"]] for one in missing(flow)}


@pytest.mark.parametrize(
    ("codes", "on_scale"),
    [
        ([-2, -1, 0, 1, 2], 5),
        ([2, 1, -1, -2], 4),
        ([1, -1], 2),
        ([-1, 0, 1, -9], 3),
        ([3, 2, 1, -1], 3),
        ([1, 2, -1, -2], 2),
        ([1, 2, 3, 99], 3),
        ([0, 50, 99], 3),
    ],
)
def test_which_codes_are_on_the_scale(codes, on_scale):
    recodes = {str(key): code for key, code in enumerate(codes, start=1)}
    found = questions(question("a", choices="abcde"[: len(codes)], RecodeValues=recodes))["a"]
    assert list(found.choices.values()) == codes[:on_scale]


@pytest.mark.parametrize(
    ("labels", "off"),
    [
        (["Oppose", "Neutral", "Support", "Not sure"], ("Not sure",)),
        (["Oppose", "Unsure", "Support"], ()),
        (["Dagegen", "Teils", "Dafür", "Weiß nicht"], ("Weiß nicht",)),
        (["Low", "Prefer not to disclose", "High"], ("Prefer not to disclose",)),
        (["Very sure", "Fairly sure", "Not sure"], ()),
    ],
)
def test_a_non_answer_is_known_by_its_place_and_its_words(labels, off):
    assert questions(question("a", choices=labels))["a"].off_scale == off


@pytest.mark.parametrize(
    ("labels", "has_mean"),
    [
        ("Strongly oppose|Oppose|Favor|Strongly favor", True),
        ("Never|Once a month|Weekly|Every day|Don't know", True),
        ("Under $10,000|$10,000-$49,999|$50k+", True),
        ("Cold||||Hot", True),
        ("1 Cold|2|3 Mild|4|5 Hot", True),
        ("Democrat|Republican|Independent", False),
        ("Yes|No|Retired|Unable to work", False),
        ("AB-100|C-200|300X", False),
        ("Plan 1|Plan 2|Plan 3", False),
        ("Red|Green|It depends on what it is that the shop has most of|I go by what my friends say is good", False),
    ],
)
def test_choices_get_a_mean_only_if_their_labels_show_an_order(labels, has_mean):
    flow = flow_of(question("a", choices=labels.split("|")))
    assert design_of(flow).asks[0].question.has_mean == has_mean
    assert any("no mean: a." in note for note in flow.notes) != has_mean


def test_the_researcher_says_which_choices_are_ordered():
    steps = matrix("heat", points=["Icy", "Balmy", "Torrid"]), question("hand", choices=["Left", "Center", "Right"])
    for flags, has_mean in [({}, False), ({"ordered": ["heat"], "unordered": "hand"}, True)]:
        found = [ask.question.has_mean for ask in design_of(flow_of(*steps, **flags)).asks]
        assert found == [has_mean, has_mean, not has_mean]
    with pytest.raises(InputError, match="heat"):
        flow_of(*steps, ordered=["haet"])
    with pytest.raises(InputError, match="both"):
        flow_of(*steps, ordered=["heat"], unordered=["heat"])


def test_a_scale_with_worded_numbers_scores_them_and_not_its_ids():
    labels = {"1": "1 Never", "5": "2 Rarely", "8": "3 - Often", "4": "4 = Always"}
    found = questions(question("a", Choices={key: {"Display": text} for key, text in labels.items()}))["a"]
    assert list(found.scale.values()) == [1, 2, 3, 4]


def test_a_bipolar_scale_labelled_with_its_ids_goes_by_place():
    ids = {key: {"Display": key} for key in "145"}
    flow = flow_of(matrix("a", ["Cold:Hot"], selector="Bipolar", Answers=ids))
    options = flow.items["QIDa"].boxes[0].options
    assert [(one.value, one.code, one.export_label) for one in options] == [(1, "1", "1"), (2, "4", "4"), (3, "5", "5")]
    assert Walked(flow).options("a_1") == ["1", "2", "3"]


def test_a_note_explains_piped_choices():
    flow = flow_of(setting(right="Tea"), question("a", choices=["${e://Field/right}", "Neither"]))
    assert list(design_of(flow).asks[0].question.choices) == ["{right}", "Neither"]
    assert any("piped text in their choices: a." in note for note in flow.notes)


def test_a_ladder_scores_its_rungs_and_exports_its_codes():
    flow = flow_of(question("ladder", choices=[str(rung) for rung in range(10, 0, -1)]))
    top = flow.items["QIDladder"].boxes[0].options[0]
    assert (top.label, top.value, top.code) == ("10", 10, "1")
    assert any("numbers in the labels" in note and "ladder" in note for note in flow.notes)


def test_columns_are_named_as_qualtrics_names_them():
    other = ["Tea", {"Display": "Other", "TextEntry": "true"}]
    column = {"QuestionType": "Matrix", "Selector": "Likert", "Answers": entries("No", "Yes")}
    assert named(
        question("one", choices=other),
        typed("text"),
        matrix("grid", ChoiceOrder=[2, "1"]),
        matrix("tagged", ChoiceDataExportTags={"1": "tea", "2": "coffee"}),
        matrix("cells", ["Tea"], ["Now", "Then"], "TE"),
        question("slide", "Slider", "HSLIDER", ChoiceOrder=[2, 1]),
        question("sides", "SBS", "SBSMatrix", choices=["Tea"], AdditionalQuestions={"1": column, "2": column}),
    ) == [
        *[("one", "QIDone"), ("one_2_TEXT", "QIDone_2_TEXT"), ("text", "QIDtext_TEXT")],
        *[("grid_1", "QIDgrid_2"), ("grid_2", "QIDgrid_1"), ("tea", "QIDtagged_1"), ("coffee", "QIDtagged_2")],
        *[("cells_1_1", "QIDcells_1_1"), ("cells_1_2", "QIDcells_1_2")],
        *[("slide_2", "QIDslide_2"), ("slide_1", "QIDslide_1")],
        *[("sides#1_1", "QIDsides#1_1"), ("sides#2_1", "QIDsides#2_1")],
    ]


def test_each_type_of_question_gets_its_form():
    age = validation("ContentType", ContentType="ValidNumber", ValidNumber={"Min": "18", "Max": "", "NumDecimals": "0"})
    slider = {"Configuration": {"CSSliderMin": 1, "CSSliderMax": 7}, "Labels": entries("Cold", "", "Hot")}
    rows = [{"Display": "Years", "TextEntryValidation": "ValidNumber"}, "Town"]
    profile = {"1": entries("Small", "Large"), "2": entries("Red", "Blue")}
    seen = Walked(
        flow_of(
            typed("age", Validation=age),
            question("warm", "Slider", "HSLIDER", choices=["&nbsp;"], **slider),
            question("stars", "Slider", "STAR", choices=["Food"], Configuration={"StarCount": 4}),
            question("form", "TE", "FORM", choices=rows),
            question("rank", "RO", "DND", choices="abc"),
            question("sum", "CS", "VRTL", Validation=validation("ChoicesTotal", ChoiceTotal="10")),
            question("any", selector="MAVR", Validation=validation("ChoiceRange", MinChoices="1", MaxChoices="2")),
            question("nps", selector="NPS", Choices=[{"Display": n} for n in range(11)]),
            matrix("poles", ["<span style='color:red'>Cold</span>:Hot"], ["", "", ""], "Bipolar"),
            matrix("profile", selector="Profile", Answers=profile),
            question("clock", "Timing", "PageTimer", Validation="None"),
        )
    )
    forms = {name: box.form for name, box in seen.boxes.items()}
    limits = {name: (form.min, form.max, form.whole) for name, form in forms.items() if form.kind == "number"}
    assert limits == {
        **{"age": (18, None, True), "warm_1": (1, 7, True), "stars_1": (0, 4, True), "form_1": (None, None, False)},
        **dict.fromkeys(["rank_1", "rank_2", "rank_3"], (1, 3, True)),
        **dict.fromkeys(["sum_1", "sum_2"], (0, 10, False)),
    }
    assert (forms["form_2"].kind, seen.boxes["any"].box.most, forms["nps"].values) == ("text", 2, tuple(range(11)))
    assert (seen.boxes["poles_1"].text, seen.options("poles_1")) == ("1 = Cold ... 3 = Hot", ["1", "2", "3"])
    assert seen.options("profile_2") == ["Red", "Blue"]
    assert "warm?\n(1 = Cold; 7 = Hot)" in seen.texts
    assert "clock" not in seen.names


def test_a_sums_unit_is_shown_and_a_sliders_grid_is_noted():
    snapping = question("slide", "Slider", "HSLIDER", Configuration={"SnapToGrid": True})
    flow = flow_of(question("sum", "CS", "VRTL", ClarifyingSymbol="%"), snapping)
    assert Walked(flow).boxes["sum_1"].text == "Yes (%)"
    assert flow.notes == ("These sliders snap to their grid for people, and not for subjects: slide.",)


def test_untidy_questions_import():
    found = questions(
        block("b", passage("above", "How old?"), typed("age", text="")),
        {**question("agree", choices=["I agree"]), "DataExportTag": " "},
        {**question("again"), "DataExportTag": "age"},
    )
    assert {name: one.text for name, one in found.items()} == {
        "age": "How old?",
        "QIDagree": "agree?",
        "age_QIDagain": "again?",
    }


@pytest.mark.parametrize(
    ("html", "text"),
    [
        ("<style>p {}</style><p>Tea &amp;\n<b>cake</b></p><ol><li><p>now</p></li></ol>", "Tea & cake\n1. now"),
        (
            "<table><tr><td><p>A</p></td><td><p>B</p><p>C</p></td></tr><tr><td>1</td><td>2</table>?",
            "A | B / C\n1 | 2\n?",
        ),
        ("Now <s>$9</s> $5<div style='display: none'>a <b>secret</b></div>", "Now ~~$9~~ $5"),
        ("10<sup>3</sup> on the 1<sup>st</sup><![if x]>", "10^3 on the 1st"),
    ],
)
def test_html_is_read_as_a_person_sees_it(html, text):
    assert Walked(flow_of(question("a", text=html))).texts == [text]


def test_what_cannot_be_shown_is_named_by_cause():
    service = {"Type": "WebService", "URL": "https://example.org/x", "ResponseMap": [{"key": "k", "value": "offer"}]}
    laps = {"Static": {"1": {"1": "https://example.org/cat.jpg"}, "2": {"1": "https://example.org/dog.jpg"}}}
    flow = flow_of(
        setting(name=None, pid=None),
        service,
        {"Type": "Block", "ID": "BL_gone"},
        passage("ad", '<img src="https://x.qualtrics.com/G.php?IM=IM_abcdef1" alt="Generated image">'),
        passage("told", '<img src="b.png" alt="A red bus at a stop in the rain">'),
        passage("hi", 'Hi ${e://Field/name}, <a href="?${e://Field/pid}">on</a> ${date://CurrentDate/SL}'),
        passage("film", '<video><source src="clip.mp4">No video</video>'),
        block("pets", passage("pet", '<img src="${lm://Field/1}">'), Looping="Static", LoopingOptions=laps),
        question("map", "HeatMap", "Image"),
        question("a"),
    )
    assert gaps(flow) == {
        "picture": ["IM_abcdef1", "cat", "dog"],
        "media": ["clip"],
        "field": ["name"],
        "pipe": ["date://CurrentDate/SL"],
        "question": ["map"],
        "service": ["offer"],
        "part": ["BL_gone"],
    }
    assert Walked(flow).texts[:2] == ["[A picture is missing here.]", "[Picture: A red bus at a stop in the rain]"]


def test_an_answer_settles_a_field_from_the_link():
    flow = flow_of(setting(name=None), question("a", text="Hi ${e://Field/name}"), answer=["name=Al"])
    assert (gaps(flow), Walked(flow).texts) == ({}, ["Hi Al"])


def test_a_translation_is_shown_and_its_gaps_are_named():
    words = {"DE": {"QuestionText": "Gut?", "Choices": entries("Ja", "Nein")}}
    steps, parts = [question("a", Language=words), question("b")], {"SO": {"AvailableLanguages": {"EN": [], "DE": []}}}
    flow = flow_of(*steps, parts=parts, language="de")
    assert (Walked(flow).texts, Walked(flow).options("a")) == (["Gut?", "b?"], ["Ja", "Nein"])
    assert any("no translation" in note and note.endswith(": b.") for note in flow.notes)
    with pytest.raises(InputError, match="Valid: EN, DE"):
        flow_of(*steps, parts=parts, language="fr")


def test_the_researchers_own_mistakes_are_found():
    flow = flow_of(
        randomizer(setting(arm="a"), setting(arm="a"), setting(arm="b"), even=False),
        question("never", DisplayLogic=logic(field_is("arm", "c"))),
        question("blank", text="${e://Field/prcie} ${q://QIDgone/ChoiceTextEntryValue}"),
        END,
        question("late"),
    )
    found = "\n".join(mistakes(flow))
    for words in (
        "No one can reach never, late.",
        "blank: prcie.",
        "no answer: QIDgone.",
        "a 2, b 1",
        "is off for arm",
    ):
        assert words in found


@pytest.mark.parametrize(
    ("steps", "factors"),
    [
        ([randomizer(passage("gain"), passage("loss"))], {"condition": (["gain", "loss"], True)}),
        ([randomizer(setting(c="1"), setting(c="2"), pick=2)], {"c": (["1", "2"], True)}),
        ([randomizer(passage("x"), passage("y"), pick=2)], {}),
        ([setting(c="${rand://int/1:3}")], {"c": (["1", "2", "3"], True)}),
        (
            [randomizer(*(setting(who=who, what=what) for who in "ab" for what in "xy"))],
            {"who": (["a", "b"], True), "what": (["x", "y"], True)},
        ),
        (
            [
                randomizer(setting(c="1"), setting(c="2")),
                branch(field_is("c", "2"), randomizer(setting(d="x"), setting(d="y"))),
            ],
            {"c": (["1", "2"], True), "d": (["x", "y"], False)},
        ),
        (
            [randomizer(*(group(setting(c=c), randomizer(setting(d="x"), setting(d="y"))) for c in "12"))],
            {"c": (["1", "2"], True), "d": (["x", "y"], True)},
        ),
    ],
)
def test_factors_are_found_in_randomizers(steps, factors):
    found = flow_of(*steps, question("a")).factors
    assert {name: (list(one.shares), one.crossed) for name, one in found.items()} == factors


def test_a_forecast_reads_each_cells_text_and_leaves_out_what_varies_within_it():
    design = design_of(
        flow_of(
            randomizer(setting(price="$1"), setting(price="$4")),
            passage("story", "It costs ${e://Field/price}."),
            question("buy", choices=["At ${e://Field/price}", "No"]),
            question("why", text="You said ${q://QIDbuy/ChoiceGroup/SelectedChoices}. Sure?"),
            typed("recall"),
            question("mood"),
        )
    )
    ask, last = design.route({"price": "$4"}).asks
    assert (ask.question.text, ask.question.options) == ("It costs $4.\n\nbuy?", {"At $4": 1, "No": 2})
    assert last.question.text.startswith("[This part differs between people. One of them gets:]\nYou said ")
    assert last.question.text.endswith("[They answer this too:]\nrecall?\n\nmood?")


def test_a_deep_flow_and_a_cut_off_file_are_refused(tmp_path):
    deep = question("a")
    for _ in range(22):
        deep = group(deep)
    with pytest.raises(InputError, match="nested deeper than the limit of 20"):
        flow_of(deep)
    (path := tmp_path / "cut.qsf").write_text(json.dumps(survey(question("a")))[:-40])
    with pytest.raises(InputError, match=r"cut\.qsf: not valid JSON"):
        read_design(path)


KEYS = ["1", "0", "Display", "Type", "Settings", "Locator", "Operator", "LeftOperand"]
JSON = st.recursive(
    st.none() | st.booleans() | st.integers(-2, 3) | st.text("1a<![&${", max_size=4),
    lambda inner: st.lists(inner, max_size=2) | st.dictionaries(st.sampled_from(KEYS), inner, max_size=3),
    max_leaves=6,
)
NAMES = [*matrix("a"), "ChoiceOrder", "AnswerOrder", "Labels", "Validation", "DisplayLogic", "Randomization"]


@given(
    st.sampled_from([question("a"), matrix("a"), matrix("a", selector="Profile"), question("a", "Slider", "HSLIDER")]),
    st.dictionaries(st.sampled_from([name for name in NAMES if name != "QuestionID"]), JSON, max_size=2),
)
def test_any_question_is_read_or_refused(base, fields):
    with contextlib.suppress(InputError):
        assert Walked(flow_of(block("b", base | fields, question("b")))).walker.ending
