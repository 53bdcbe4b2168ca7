import pytest

from silab import InputError
from silab.designs.levels.amounts import amounts_in
from silab.designs.levels.ordered import amount_lines, amounts_of, buying, is_price
from silab.designs.plan import plan_of
from silab.designs.questionnaires import read_design

BUY = {"id": "buy", "text": "Well?", "options": ["Yes", "No"]}


def read(texts, language="en"):
    return amounts_in({text: text for text in texts.split("|")}, language)


@pytest.mark.parametrize(
    ("texts", "language", "values", "unit"),
    [
        ("$19.99|$4.99|$1,000", "en", [4.99, 19.99, 1000], "$"),
        ("4,99 €|1.000 €|1.299,50 €", "de", [4.99, 1000, 1299.5], "€"),
        ("1\u202f000,5 €|20 euros|gratuit", "fr", [0, 20, 1000.5], "€"),
        ("R$ 5,50|R$ 2 mil", "pt", [5.5, 2000], "R$"),
        ("每月30元|每月2万元|免费", "zh", [0, 30, 20000], "元"),
        ("CHF 1'200|CHF 90", "en", [90, 1200], "CHF"),
        ("Free|99¢|$1.50|2 dollars|$.25", "en", [0, 0.25, 0.99, 1.5, 2], "dollars"),
        ("50p|£1|£1.5k", "en", [0.5, 1, 1500], "£"),
        ("0|1 cent|4 cents", "en", [0, 1, 4], "cents"),
        ("today|3 days|1 week|2 weeks", "en", [0, 3, 7, 14], "days"),
        ("1 Tag|2 Wochen|3 Tage", "de", [1, 3, 14], "Tage"),
        ("placebo|10 mg|2.5mg", "en", [0, 2.5, 10], "mg"),
        ("1 pill|2 pills|3 pills", "en", [1, 2, 3], "pills"),
        ("-5%|0%|10 percent", "en", [-5, 0, 10], "percent"),
        ("Pay $5 for 12. Just $5!|Pay $9 for 12. Just $9!", "en", [5, 9], "$"),
        ("No information|10%|30%|50%", "en", [10, 30, 50], "%"),
        ("9,99 €|4,99 €|1.299,50 €|2.000.000 €", "en", [4.99, 9.99, 1299.5, 2e6], "€"),
        ("$1,299.50|$4.99", "de", [4.99, 1299.5], "$"),
        ("4€99|9€99|14€", "fr", [4.99, 9.99, 14], "€"),
        ("5,- €|7,50 €|10,\u2013 €", "de", [5, 7.5, 10], "€"),
        ("$1.5m|$900k|$2M|$1b", "en", [9e5, 1.5e6, 2e6, 1e9], "$"),
        ("$5mo|$9mo", "en", [5, 9], "$"),
        ("5m|10m|20m", "de", [5, 10, 20], "m"),
        ("in 2 Wochen|in einem Tag|in 3 Tagen", "de", [1, 3, 14], "Tagen"),
        ("1/2 hour|1/4 hour|1½ hours|2 3/4 hrs|an hour", "en", [0.25, 0.5, 1, 1.5, 2.75], "hrs"),
        ("today|tomorrow|in a week|in two weeks", "en", [0, pytest.approx(1 / 7), 1, 2], "weeks"),
        ("$500 billion|$1 trillion|$5 billion", "en", [5e9, 5e11, 1e12], "$"),
        ("Wait 5 minutes.|Get $1.|Get $2.|Get $3.", "en", [1, 2, 3], "$"),
        ("HK$50|HK$100", "en", [50, 100], "HK$"),
        (
            "Take 5 minutes.|Take 5 minutes. Get $1.|Take 5 minutes. Get $2.|Take 5 minutes. Get $3.",
            "en",
            [1, 2, 3],
            "$",
        ),
        ("₹99,999|₹1,20,000|₹2 lakh", "en", [99999, 120000, 200000], "₹"),
    ],
)
def test_amounts_are_read_with_their_unit_in_the_designs_language(texts, language, values, unit):
    amounts = read(texts, language)
    assert (list(amounts.values.values()), amounts.unit) == (values, unit)


@pytest.mark.parametrize(
    "texts",
    [
        "$5|€10|€15",
        "$5 a month|$50 a year|$2 a week",
        "10 mg|20 mg|1 g",
        "250 mg|500 mg|750 mg|1 g",
        "50c|$1|$1.50|$2",
        "$5 a month|$10 a month|$15 a month|$100 a year",
        "1 hour 30 minutes|2 hours|3 hours|4 hours",
        "once a day|once a week|once a month",
        "twenty-one days|twenty-two days|twenty-five days",
        "12 pm|1 pm|3 pm",
        "18-24|25-34|35-44",
        "$5 for 2|$9 for 4|$12 for 6",
        "$1.000|$2.000|$3.000",
        "$1|100 cents|$2",
        "5% off|10% more|15% off",
        "p5|p8|p10",
        "FL_12|FL_15|FL_19",
        "low|high",
    ],
)
def test_what_is_not_one_amount_on_one_scale_is_not_ordered(texts):
    assert read(texts) is None


def factor_of(written):
    design = read_design({"questions": [BUY], **written} if "flow" not in written else written).whole().design()
    (experiment,) = plan_of(design).experiments
    factor = (*experiment.factors, *experiment.within)[0]
    return design, factor.name, amounts_of(design, factor.name, factor.levels)


@pytest.mark.parametrize(
    ("levels", "vignette", "values", "priced"),
    [
        ([5, 10, 20], "It costs ${x} a month.", [5, 10, 20], True),
        ([1, 2, 3], "The fare is {x} €.", [1, 2, 3], True),
        ({"a": "$5", "b": "$9", "c": "Free"}, "The price: {x}.", [0, 5, 9], True),
        (["$5", "$10", "$20"], "You get {x} off the price.", [5, 10, 20], False),
        (["$5", "$10", "$20"], "She finds {x} in the street.", [5, 10, 20], False),
        ([25, 45, 65], "He is {x}. It costs $5.", [25, 45, 65], False),
        (["Go to room 101.", "Go to room 205.", "Go to room 317."], "{x}", None, False),
        ({"low": "5 mg", "mid": "10 mg", "top": "40 mg"}, "Take {x} daily.", [5, 10, 40], False),
        ([1, 2, 3], "Read message {x} now.", None, False),
        ({11: "Be calm.", 12: "Be bold.", 21: "Be kind."}, "{x}", None, False),
    ],
)
def test_a_factor_is_ordered_by_what_people_read(levels, vignette, values, priced):
    design, name, amounts = factor_of({"factors": {"x": levels}, "vignette": vignette})
    assert (amounts and list(amounts.values.values())) == values
    assert bool(amounts and is_price(design, name, amounts)) == priced


def test_a_factor_within_subjects_is_read_too():
    factors = {"x": {"levels": {"high": "$4", "low": "$1", "mid": "$2"}, "assign": "within"}}
    flow = [{"repeat": "x", "do": [{**BUY, "text": "Buy at {x}?"}]}]
    design, _, amounts = factor_of({"factors": factors, "flow": flow, "analysis": {"buys": "Yes"}})
    assert (amounts.values, buying(design)) == ({"low": 1, "mid": 2, "high": 4}, {"buy": ("Yes",)})


@pytest.mark.parametrize(
    ("analysis", "cause"),
    [
        ({"buys": ["Yes"]}, "Say which is meant"),
        ({"buys": ["Yess"]}, "answer in `buys`"),
        ({"buys": {"buy": ["Yes", "Sure"]}}, "answer to buy"),
        ({"buys": {"bye": "Yes"}}, "question in `buys`"),
        ({"price": "cost"}, "factor or attribute in `price`"),
        ({"price": "tone"}, "not read as amounts"),
    ],
)
def test_keys_that_could_give_a_wrong_revenue_are_refused(analysis, cause):
    written = {"factors": {"x": ["$1", "$2"], "tone": ["warm", "cold"]}, "vignette": "{tone} {x}"}
    with pytest.raises(InputError, match=cause):
        factor_of({**written, "questions": [BUY, {**BUY, "id": "fair"}], "analysis": analysis})


def test_buys_finds_the_repeated_question_beside_another_factor():
    factors = {"x": {"levels": ["$1", "$2"], "assign": "within"}, "brand": ["A", "B"]}
    flow = [{"text": "{brand}"}, {"repeat": "x", "do": [{**BUY, "text": "Buy at {x}?"}]}]
    design = read_design({"factors": factors, "flow": flow, "analysis": {"buys": "Yes"}}).design()
    assert buying(design) == {"buy": ("Yes",)}


@pytest.mark.parametrize(
    ("levels", "said"),
    [
        (["9,99 €", "4,99 €", "7 €"], "from 4,99 € to 9,99 €"),
        (["800 €", "1.200 €", "900 €"], "1.200 € can be read in two ways"),
        (["$5 a month", "$50 a year", "$2 a week"], "one amount alone"),
        (["FL_3", "FL_4", "FL_5"], None),
    ],
)
def test_how_a_price_was_read_is_said(levels, said):
    as_factor = {"factors": {"rent": levels}, "vignette": "{rent}", "questions": [BUY]}
    as_attribute = {"conjoint": {"attributes": {"rent": levels, "lift": ["no", "yes"]}, "ask": "Which?"}}
    for written in (as_factor, as_attribute):
        assert [said in line for line in amount_lines(read_design(written).design())] == ([True] if said else [])


def test_a_cost_that_is_no_money_is_not_said_to_be_unread():
    attributes = {"housing cost": ["15% of income", "30% of income"], "lift": ["no", "yes"]}
    (line,) = amount_lines(read_design({"conjoint": {"attributes": attributes, "ask": "Which?"}}).design())
    assert "not read as money" in line
