import re

import pytest

from silab.bank.basis import shipped
from silab.base.errors import InputError
from silab.base.files import bundled
from silab.journal.records import Grant, ToolCall
from silab.languages.folders import load_language, own_folder, start_language
from silab.languages.locales import date_text, language_code
from silab.populations.packs import load_pack
from silab.prompts.rules import MODULES_TOOL, SKILL_TOOL, Rulebook
from silab.recipes.forecasting import prompt_version
from silab.runner.toolbox import Toolbox
from silab.sittings.samples import samples
from tests.languages.english import english_in

SHIPPED = ("de", "es", "fr", "pt", "zh")


@pytest.mark.parametrize("code", ["en", *SHIPPED])
def test_every_prompt_renders_with_no_key_missing_and_no_placeholder_left(code):
    language = load_language(code)
    rendered, english = list(samples(language)), list(samples(load_language()))
    assert sorted(title for title, _ in rendered) == sorted(title for title, _ in english)
    assert not language.in_english
    for title, text in rendered:
        assert text.strip(), title
        assert not re.search(r"\{\w*\}|\{\{|\}\}\}", text), title
        assert code == "en" or not english_in(text), title


@pytest.mark.parametrize("code", SHIPPED)
def test_a_translation_says_what_it_is_and_keeps_what_code_reads(code):
    language, english = load_language(code), Rulebook.of(load_language())
    assert "model-translated" in next(language.notes())
    assert {name: one.modules for name, one in Rulebook.of(language).skills.items()} == {
        name: one.modules for name, one in english.skills.items()
    }
    assert all(text.endswith('"') for name, text in language.phrases("rules/local.yaml").items() if "start" in name)
    assert sorted(path.name for path in bundled("languages").iterdir() if path.is_dir()) == list(SHIPPED)


def test_the_english_forecast_prompt_keeps_the_version_that_calibrations_name():
    assert prompt_version(None) == shipped().prompt


@pytest.mark.parametrize("code", SHIPPED)
async def test_tools_describe_themselves_and_refuse_in_the_language(code):
    pack = load_pack()
    own, skills = pack.ids[0], ("decision",)
    fields = {name: pack.info.modules[name] for name in ("demographics", "health")}
    grant = Grant(persona_id=own, tools=(SKILL_TOOL, MODULES_TOOL), skills=skills, fields=fields, most_modules=1)
    wrong = [
        ("get_rule", {}),
        (SKILL_TOOL, {"skill_type": "decisio"}),
        (MODULES_TOOL, {}),
        (MODULES_TOOL, {"persona_id": "x", "modules": ["health"]}),
        *((MODULES_TOOL, {"persona_id": own, "modules": asked}) for asked in ([], ["x"], list(fields))),
    ]
    async with Toolbox(pack, Rulebook.of(load_language(code))) as box:
        tools = box.for_trial(grant, [])
        refusals = [await tools.call(ToolCall(id="c", name=name, arguments=given)) for name, given in wrong]
    assert all(one.is_error for one in refusals)
    assert len({one.result for one in refusals}) == len(wrong)
    assert not english_in(" ".join([repr(tools.specs), *(one.result for one in refusals)]))


def write(path, text):
    (path := own_folder() / path).parent.mkdir(parents=True, exist_ok=True)
    path.write_text(text, encoding="utf-8")


def test_one_folder_adds_a_language_and_what_it_lacks_is_named():
    assert "no wording in Italian" in next(load_language("it").warnings())
    assert "United States" not in load_language("it").files["rules/forecast/prompt.yaml"]
    write("it/rules/none.txt", "Sei una persona.")
    write("it/rules/date/date.yaml", "now: Oggi è il {date}.")
    write("it/rules/local.yaml", "one_start: 'Rispondo \"'\nseveral_start: My answers are \"")
    language = load_language("it-CH")
    assert (
        Rulebook.of(language, "2024-03-15").system("none", None, {}) == "Sei una persona.\n\nOggi è il 15 marzo 2024."
    )
    assert not {"rules/none.txt", "rules/date/date.yaml"} & set(language.in_english)
    assert "rules/phrases.yaml" in language.in_english
    assert any(re.fullmatch("several_start, .* in rules/local.yaml", one) for one in language.in_english)


def test_a_new_folder_is_english_until_it_is_translated_and_is_never_written_over(silab):
    assert silab("languages", "new", "it").code == silab("languages", "new", "pt_pt").code == 0
    assert set(load_language("it").in_english) == set(load_language().files)
    assert load_language("pt-PT").files == load_language("pt").files
    assert re.search(r"it +Italian +partly in English", silab("languages", "list").out)
    assert "These are in English" in silab("languages", "show", "it").err
    with pytest.raises(InputError, match="there already"):
        start_language("it")


@pytest.mark.parametrize(
    ("path", "text", "says"),
    [
        ("rules/phrases.yaml", "choice: Scegli.", "choice: its placeholders are none, .* {options}"),
        ("rules/phrases.yaml", "choise: Scegli {options}", "Did you mean 'choice'"),
        ("rules/phrases.yaml", "text:", "text must be text"),
        ("rules/phrases.yaml", "- a", "name: phrase"),
        ("rules/demographics.txt", "Sei {demographics", "no partner"),
        ("rules/non.txt", "Sei.", "Did you mean 'rules/none.txt'"),
        ("language.yaml", "refusals: ['']", "language.yaml"),
    ],
)
def test_a_fault_in_a_folder_is_named(path, text, says):
    write(f"it/{path}", text)
    with pytest.raises(InputError, match=says):
        load_language("it")


def test_codes_and_dates():
    codes = {"DE": "de", "pt_br": "pt-BR", "ZH-S": "zh", "ZH-T": "zh-Hant", "EN-GB": "en"}
    assert {given: language_code(given) for given in codes} == codes
    dates = [date_text(*given) for given in [("2024-03-05", "en"), ("2024-03", "de"), ("2024-03-05", "zh")]]
    assert dates == ["March 5, 2024", "März 2024", "2024年3月5日"]
    for bad in ("German", "../de", ""):
        with pytest.raises(InputError, match="not a language's code"):
            language_code(bad)
    for bad in ("2024-13", "yesterday", ""):
        with pytest.raises(InputError, match="no date"):
            date_text(bad, "en")
