"""Reads one number from a reply, without knowing the question, its unit or its range."""

import re
from dataclasses import replace

from silab.questions.reader import vocabulary as v
from silab.questions.reader.afterthoughts import asserted, following, withdrawn
from silab.questions.reader.clauses import MENTION, Clause, Mention, Stance, clauses, mentions, sentences, stance
from silab.questions.reader.replies import answer_part
from silab.questions.reader.tokens import PUNCTUATION, Token, tokenize

_SCALE_TOPS = (5, 7, 10, 100)  # "7/10" is a rating and "3/4" is not
_WHOLE = re.compile(r"(?:out )?(?:of|from) (?:(?:the|my|a|total|original|initial|possible|of) ){0,3}#")
_ORDINAL = re.compile(r"(?<!other )(?<!the )\b(?:player|round|step|question) \d{1,2}\b", re.IGNORECASE)
_RATIO = re.compile(r"\b\d\d?[/-]\d\d?(?= split)|\b50[/-]50\b")
_GIVES_NOTHING = re.compile(
    r"\b(?:keep(?:ing)? (?:it all|all of it|everything|the (?:whole|entire|lot))"
    r"|(?:giv|send|offer)\w* (?:\w+ )?nothing)\b"
)
_LIST_MARK = re.compile(r"^(\d{1,2})[.)] (?=\S)", re.MULTILINE)
_UNCLEAR_NUMERAL = re.compile(r"-?[1-9]\d{0,2}\.\d{3}")  # in much of Europe, 29.032 is above twenty-nine thousand
_CURRENCY = re.compile("[$\u20ac\u00a3\u00a5\u20b9]")
_SAYS_NOTHING_OF_SIDES = re.compile(
    r"\bi (?:think|believe|feel|guess|would say)\b|\b(?:seems|sounds|feels|is) (?:fair|right|reasonable) to me\b"
    r"|\b(?:i (?:would |will )?)?keep(?:ing)? the rest\b|\bmy (?:answer|choice|guess)\b"
)
_MY_SIDE = re.compile(r"\b(?:mine|my (?:own|self|share|side|cut|part|portion|half|amount|account|pocket|wallet))\b")
_TO_SPEAKER = re.compile(rf"\b(?:me|myself|keep)\b|{_MY_SIDE.pattern}")
_TO_THE_OTHER = re.compile(r"(?:for|to) (?:them|him|her|the (?:other|recipient|responder|stranger))\b")
_ANOTHER_GETS_NONE = re.compile(
    r"\b(?:nothing|none|not (?:a \w+|any\w*)) (?:goes )?(?:to|for) (?!me\b|my(?:self| own))"
    r"|\b(?:them|him|her|(?<!i )(?<!would )(?<!will )gets?) (?:nothing|none)\b"
)
_AFTER_A_NUMBER = (
    v.UNITS | v.PREPOSITIONS | v.VERDICTS | v.TRAILING | {"each", "per", "back", "total", "today", "here", "feels"}
) - {"one", "x", "score"}
_AFTER_ONE = PUNCTUATION | v.UNITS | v.REASONS | {"out", "or", "to", "and", "/"}
_BEFORE_PRONOUN = frozenset({"no", "which", "the", "this", "that", "here", "tough", "hard", "good"})
_SPOILERS = v.NEGATIONS | v.HEDGES | v.BOUNDS | v.CONDITIONS | {MENTION, "too"}


def read_number(text: str) -> float | None:
    """The number that the reply commits to; None when the text does not settle it."""
    text = _RATIO.sub("even", _ORDINAL.sub("", answer_part(text)))
    if "1" in _LIST_MARK.findall(text):  # a numbered list, unlike "7. I like him."
        text = _LIST_MARK.sub("", text)
    tokens = tokenize(text)
    if any(_UNCLEAR_NUMERAL.fullmatch(token.text) or token.text in v.LARGE_UNITS for token in tokens):
        return None
    tokens = _with_mentions(tokens)
    found = mentions(tokens)
    judged = [(mention, _stance(mention)) for mention in found]
    chosen = [mention for mention, taken in judged if taken is Stance.CHOSEN] or _lone_fact(tokens, found)
    values = {mention.token.number for mention in chosen}
    if len(values) != 1 or withdrawn(tokens, chosen) or _is_changed(tokens, chosen[-1]):
        return None
    value = values.pop()
    is_money = bool(_CURRENCY.search(text)) or any(token.text in v.MONEY for token in tokens)
    if _may_be_either_side(tokens, chosen, is_money):
        return None
    marked = {mention.token.number for mention in found if mention.token.marked}
    if marked and value not in marked:
        return None
    # Of a split's two sides, the answer is the one that is marked or else the one that is handed over.
    kept = {mention.token.number for mention in found if _is_kept(mention)} - {value}
    is_given = len(kept) == 1 and any(set(mention.lead) & v.HANDING_OVER for mention in chosen)
    if kept and marked != {value} and not is_given:
        return None
    for mention, taken in judged:
        if taken is Stance.HEDGED or (taken is Stance.DENIED and mention.token.number == value):
            return None
    return value


def _with_mentions(tokens: list[Token]) -> list[Token]:
    """Makes a mention of each number, but for the pronoun "one" and the top of a rating."""
    result: list[Token] = []
    for at, token in enumerate(tokens):
        before = [earlier.text for earlier in result[-2:]]
        after = tokens[at + 1].text if at + 1 < len(tokens) else "."
        if token.number is None:
            result.append(token)
        elif token.text == "one" and token.number == 1 and (after not in _AFTER_ONE or set(before) & _BEFORE_PRONOUN):
            result.append(Token("one"))
        elif before == [MENTION, "/"] and token.number in _SCALE_TOPS:
            result.pop()
        else:
            result.append(replace(token, text=MENTION))
    return result


def _stance(mention: Mention) -> Stance:
    if _is_kept(mention):
        return Stance.PASSING
    found = stance(mention, v.NUMBER_LEAD, _tail_fits)
    # "I have 10" and "I am 45" may be background to the answer.
    return Stance.PASSING if found is Stance.CHOSEN and _is_background(mention) else found


def _is_changed(tokens: list[Token], answer: Mention) -> bool:
    """As in "$50, plus half of the profit" and "$5. I would keep it all"."""
    for at, sentence in enumerate(following(tokens, answer)):
        for clause in asserted(sentence):
            words = set(clause.words)
            if answer.token.number and "not" not in words and _GIVES_NOTHING.search(" ".join(clause.words)):
                return True
            adds = words & v.ADDITIONS or (words & v.PORTIONS and (clause.joiners | words) & {"and", "also", "then"})
            if adds and not words & v.KEEPING and (at == 0 or ("i" in words and words & {"also", "add", "then"})):
                return True
    return False


def _may_be_either_side(tokens: list[Token], chosen: list[Mention], is_money: bool) -> bool:
    """As in "$10. I am keeping every penny": no verb says where the amount goes, and the rest speaks of shares."""
    answers = [mention.token for mention in chosen]
    parts = [clause for sentence in sentences(tokens) for clause in clauses(sentence)]
    others = [
        clause.words
        for clause in parts
        if not any(candidate is token for candidate in answers for token in clause.tokens)
    ]
    rest = " . ".join(map(" ".join, [*others, *(mention.tail for mention in chosen)]))
    if any(map(_says_where_it_goes, chosen)):
        # "$7 to charity and nothing to them": of two recipients, either may be the one asked about.
        names_one = any(mention.token.number and {"to", "for"} & set(mention.tail) for mention in chosen)
        return names_one and bool(_ANOTHER_GETS_NONE.search(rest))
    if answers[-1].number == 0 and _GIVES_NOTHING.search(rest):
        return False
    words = set(_SAYS_NOTHING_OF_SIDES.sub("", rest).split())
    return bool(words & (v.SHARING | v.PEOPLE if is_money else v.SHARING))


def _says_where_it_goes(mention: Mention) -> bool:
    """As in "I would give $5", "$5 for the other player" and "I would give half, so $5"."""
    if _TO_THE_OTHER.match(" ".join(word for word in mention.tail if word not in v.UNITS)):
        return True
    before = {word for clause in mention.earlier[-1:] for word in clause.words if mention.joiners & v.RESULTS}
    return bool(
        set(mention.lead) & v.GIVING - {"propose", "proposing"}
        or (before & v.HANDING_OVER and not before & (v.NEGATIONS | v.OWN))
    )


def _is_background(mention: Mention) -> bool:
    lead, words = mention.lead, set(mention.lead)
    if "i" in words and not words & (v.INTENDING | v.NAMING | v.CHOOSING - {"put", "take"}):
        concludes = any(clause.joiners & v.RESULTS and "i" in clause.words for clause in mention.later)
        if concludes or words & v.LIVING or set(mention.tail) & v.PERIODS:
            return True
    states = words & {"have", "has", "had", "am", "with", "take"} or lead[-1:] in (["of"], ["in"], ["on"])
    if lead[-1:] in (["the"], ["my"]):
        return True
    return bool(states) and not words & (v.GIVING | v.NAMING | v.CHOOSING - {"take"})


def _is_kept(mention: Mention) -> bool:
    """Whether this is the speaker's own side of a split."""
    lead, tail = mention.lead, _SAYS_NOTHING_OF_SIDES.sub("", " ".join(mention.tail))
    verbs = [word for word in lead if word in v.KEEPING | v.GIVING | v.RECEIVING]
    if verbs[-1:] == ["accept"]:
        return False
    tail += "".join(f" {' '.join(clause.words)}" for clause in mention.later[:1] if _describes(clause))
    goes_to_speaker = _TO_SPEAKER.search(tail) or (verbs and {"me", "myself"} & set(lead[-2:]))
    if goes_to_speaker or _MY_SIDE.search(" ".join(lead)):
        return True
    if verbs and verbs[-1] in v.RECEIVING:
        return "i" in lead and not set(lead[lead.index(verbs[-1]) :]) & (v.CHOOSING | v.NAMING) - v.RECEIVING
    return bool(verbs) and verbs[-1] in v.KEEPING


def _describes(clause: Clause) -> bool:
    """As in "$7 as my share" and "$7 (me)"."""
    return bool(clause.joiners & {"as", "("}) and not {"i", MENTION} & set(clause.words)


def _tail_fits(mention: Mention) -> bool:
    tail = _WHOLE.sub("of it", " ".join(mention.tail), count=1).split()
    if tail[:1] == ["percent"] and set(mention.lead) & v.GIVING:
        return False  # a share of an amount that is unknown here
    if tail[:1] == ["times"] or tail[-2:] == ["or", "so"]:
        tail = tail[1:] if tail[0] == "times" else tail[:-2]
    # A word that is not known may multiply the number, in any language.
    if (
        set(tail) & _SPOILERS.union(v.MULTIPLIERS)
        or not set(tail[:1]) <= _AFTER_A_NUMBER
        or (tail[:1] == ["point"] and tail[1:])
    ):
        return False
    while tail and tail[0] in v.UNITS:
        tail = tail[1:]
    if len(tail) <= 1 or set(tail) <= v.VERDICTS:
        return True
    return bool(mention.lead) or (tail[0] in v.PREPOSITIONS and not set(tail) & (v.BEING | v.REPORTING))


def _lone_fact(tokens: list[Token], found: list[Mention]) -> list[Mention]:
    """A reply's only number, as all that it says or as its conclusion: "the ball costs 5 cents"."""
    said = [c for sentence in sentences(tokens) for c in clauses(sentence) if not set(c.words) <= v.FILLERS]
    if len(found) != 1 or found[0].question or _is_kept(found[0]) or not _tail_fits(found[0]):
        return []
    concludes = found[0].joiners & v.RESULTS and said[-1].tokens[len(found[0].lead) :][:1] == [found[0].token]
    if len(said) != 1 and not concludes:
        return []
    lead = [word for word in found[0].lead if word not in v.APPROXIMATELY]
    others = set(lead[2:] if lead[:1] == ["i"] and len(lead) > 2 and lead[1] in v.REPORTING else lead)
    return found if set(lead[-1:]) & v.MEASURING and not others & (_SPOILERS | v.REPORTING | v.KEEPING) else []
