from types import SimpleNamespace

import phonenumbers
import pytest
from hypothesis import given
from hypothesis import strategies as st

from silab.base import gate
from silab.base.errors import InputError
from silab.journal.answers import Response


@pytest.mark.parametrize(
    ("written", "sent"),
    [
        ("Write to jörg.m+x@müller.de.", "Write to [email]."),
        ("jo [at] example [dot] org", "[email]"),
        ("Mail jo dot doe at gmail dot com, thanks", "Mail [email], thanks"),
        ("JO AT CS DOT EXAMPLE DOT AC DOT UK or jo_99 at hotmail.com", "[email] or [email]"),
        ("jo @ gmail . com, jo(at)example(dot)org, jo ät example punkt de", "[email], [email], [email]"),
        ("身份证11010519491231002X号, 110105194912310021", "身份证[id number]号, [id number]"),
        ("4111 1111 1111 1111 or DE89 3704 0044 0532 0130 00", "[id number] or [id number]"),
        ("078-05-1120, QQ 12 34 56 C, s/n X12345678", "[id number], [id number], s/n [id number]"),
        ("メールはjo@example.orgです", "メールは[email]です"),
        ("I am 45, call (617) 555-0142 or 555.0143", "I am 45, call [phone] or [phone]"),
        ("電話は０９０-１２３４-５６７８です", "電話は[phone]です"),
        ("See example.org/jo.doe, or @jo_doe", "See [link], or [account]"),
        ("ID 5f3c1a9be4b0a12d3c4e5f67, or A2XQ7B9KLM3P0Z", "ID [participant id], or [participant id]"),
        ("My name is Jane Q. Doe and Dr Roe was rude", "My name is [name] and Dr [name] was rude"),
        ("At 12 Elm Street, Apt 4, Springfield, IL 62704. Too far", "At [address], [postal code]. Too far"),
        ("Lindenstraße 12, 10115 Berlin ist zu weit", "[address] ist zu weit"),
        ("au 12 rue des Lilas, 75011 Paris", "au [address]"),
    ],
)
def test_contact_details_are_masked(written, sent):
    assert gate.masked(written) == sent


@pytest.mark.parametrize(
    "text",
    [
        "I waited 3 hours on the road, a 20 minute drive, and paid $1,250.50 @ the desk.",
        "I shop at amazon.com, was at the dot com peak, and at that point it hurt. At one point de Gaulle left.",
        "A chance of 0.1234567890123456789, or one in 1000000000000000000.",
        "ABSOLUTELYNOT, I said.",
        "From 1990-1995, and again on 2020-01-02 and 12.03.2021.",
        "It cost 1 000 000, or 2.500.000, or 25000-49999, or 52345.67.",
    ],
)
def test_what_an_answer_says_is_kept(text):
    assert gate.masked(text) == text


@pytest.mark.parametrize("style", ["E164", "INTERNATIONAL", "NATIONAL"])
def test_a_phone_number_of_every_country_is_masked(style):
    examples = [
        phonenumbers.example_number_for_type(region, phonenumbers.PhoneNumberType.MOBILE)
        for region in sorted(phonenumbers.SUPPORTED_REGIONS)
    ]
    layout = getattr(phonenumbers.PhoneNumberFormat, style)
    written = [phonenumbers.format_number(number, layout) for number in examples if number]
    long_enough = [number for number in written if sum(map(str.isdigit, number)) >= 7]

    assert len(long_enough) > 220
    assert [number for number in long_enough if gate.masked(f"Call {number} now") != "Call [phone] now"] == []


@given(
    st.integers(1, 10**9 - 1),
    st.integers(1, 10**8),
    st.sampled_from(["{0}", "{0} yen", "${0:,}", "{0}-{1}", "IDR{0}000"]),
)
def test_a_personas_quantities_are_never_taken_for_phone_numbers(low, width, wording):
    field = wording.format(low, low + width)

    assert gate.without_contacts(field) == field


def test_a_personas_field_loses_only_its_contact_details():
    assert gate.without_contacts("reads www.example.org/news") == "reads www.example.org/news"
    assert gate.without_contacts("jo@example.org, 617-555-0142, 030/1234567") == "[email], [phone], [phone]"


def test_a_message_keeps_its_own_words():
    message = """people.csv, row 3: the model's level 'Ann Lee' or "O'Neil" is unknown."""

    assert gate.without_quotes(message) == (
        f"people.csv, row 3: the model's level {gate.WITHHELD} or {gate.WITHHELD} is unknown."
    )


def test_a_group_is_named_from_ten_respondents():
    assert gate.common_groups(["town"] * 9 + ["city"] * 10) == {"city"}
    gate.require_enough(10, "the pack")
    with pytest.raises(InputError, match="Fewer than 10 real respondents are in the pack"):
        gate.require_enough(9, "the pack")


def test_what_the_gate_does_not_know_stays_in():
    known = SimpleNamespace(generated=True, content={"rules": "", "pack": ""})
    unknown = SimpleNamespace(generated=True, content={"rules": "", "diaries": ""})
    row = Response(status="refused", reason="Ann", text="Ann", answer="Ann", labels={"town": "Ann"})._asdict()

    assert (gate.is_private(known), gate.is_private(unknown)) == (False, True)
    assert not gate.is_shared("diaries", unknown)
    assert "Ann" not in str(gate.shared_row(row | {"new": "Ann"}))
