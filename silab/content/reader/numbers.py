"""Reads one number from a reply, without knowing the question, its unit or its range."""

import re
from dataclasses import replace

from silab.content.reader import vocabulary as v
from silab.content.reader.afterthoughts import asserted, following, withdrawn
from silab.content.reader.clauses import MENTION, Mention, Stance, clauses, mentions, sentences, stance
from silab.content.reader.replies import answer_part
from silab.content.reader.tokens import PUNCTUATION, Token, tokenize

_SCALE_TOPS = (5, 7, 10, 100)  # "7/10" is a rating and "3/4" is not
_WHOLE = re.compile(r"(?:out )?(?:of|from) (?:(?:the|my|a|total|original|initial|possible|of) ){0,3}#")
_ORDINAL = re.compile(r"(?<!other )(?<!the )\b(?:player|round|step|question) \d{1,2}\b", re.IGNORECASE)
_RATIO = re.compile(r"\b\d\d?[/-]\d\d?(?= split)|\b50[/-]50\b")
_GIVES_NOTHING = re.compile(
    r"\b(?:keep(?:ing)? (?:it all|all of it|everything|the (?:whole|entire|lot))"
    r"|(?:giv|send|offer)\w* (?:\w+ )?nothing)\b"
)
_LIST_MARK = re.compile(r"^(\d{1,2})[.)] (?=\S)", re.MULTILINE)
_UNCLEAR_NUMERAL = re.compile(r"-?[1-9]\d{0,2}\.000")  # twenty-nine thousand, in much of Europe
_AFTER_ONE = PUNCTUATION | v.UNITS | v.REASONS | {"out", "or", "to", "and", "/"}
_BEFORE_PRONOUN = frozenset({"no", "which", "the", "this", "that", "here", "tough", "hard", "good"})
_SPOILERS = v.NEGATIONS | v.HEDGES | v.BOUNDS | v.CONDITIONS | {MENTION, "too"}


def read_number(text: str) -> float | None:
    """The number that the reply commits to; None when the text does not settle it."""
    text = _RATIO.sub("even", _ORDINAL.sub("", answer_part(text)))
    if "1" in _LIST_MARK.findall(text):  # a numbered list, unlike "7. I like him."
        text = _LIST_MARK.sub("", text)
    tokens = tokenize(text)
    if any(_UNCLEAR_NUMERAL.fullmatch(token.text) for token in tokens):
        return None
    tokens = _with_mentions(tokens)
    found = mentions(tokens)
    judged = [(mention, _stance(mention)) for mention in found]
    chosen = [mention for mention, taken in judged if taken is Stance.CHOSEN] or _lone_fact(tokens, found)
    values = {mention.token.number for mention in chosen}
    if len(values) != 1 or withdrawn(tokens, chosen) or _is_changed(tokens, chosen[-1]):
        return None
    value = values.pop()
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
    verbs = [word for word in mention.lead if word in v.KEEPING | v.GIVING | {"take", "get"}]
    tail = [word for word in mention.tail if word not in v.UNITS]
    if tail[:2] in (["for", "me"], ["to", "me"], ["for", "myself"], ["to", "myself"]) or "myself" in mention.lead[-1:]:
        return bool(verbs or mention.earlier or mention.later or "myself" in tail) and "accept" not in verbs
    return bool(verbs) and (verbs[-1] in v.KEEPING or (verbs[-1] in ("take", "get") and "i" in mention.lead))


def _tail_fits(mention: Mention) -> bool:
    tail = _WHOLE.sub("of it", " ".join(mention.tail), count=1).split()
    if tail[:1] == ["percent"] and set(mention.lead) & v.GIVING:
        return False  # a share of an amount that is unknown here
    if tail[:1] == ["times"] or tail[-2:] == ["or", "so"]:
        tail = tail[1:] if tail[0] == "times" else tail[:-2]
    if set(tail) & _SPOILERS or set(tail[:1]) & {*v.MULTIPLIERS, "point", "k", "bn", "mil", "grand", "x"}:
        return False
    while tail and tail[0] in v.UNITS:
        tail = tail[1:]
    if len(tail) <= 1 or set(tail) <= v.VERDICTS:
        return True
    return bool(mention.lead) or (tail[0] in v.PREPOSITIONS and not set(tail) & (v.BEING | v.REPORTING))


def _lone_fact(tokens: list[Token], found: list[Mention]) -> list[Mention]:
    """A reply's only number, as all that it says or as its conclusion: "the ball costs 5 cents"."""
    said = [c for sentence in sentences(tokens) for c in clauses(sentence) if not set(c.words) <= v.FILLERS]
    if len(found) != 1 or found[0].question or not _tail_fits(found[0]):
        return []
    concludes = found[0].joiners & v.RESULTS and said[-1].tokens[len(found[0].lead) :][:1] == [found[0].token]
    if len(said) != 1 and not concludes:
        return []
    lead = [word for word in found[0].lead if word not in v.APPROXIMATELY]
    others = set(lead[2:] if lead[:1] == ["i"] and len(lead) > 2 and lead[1] in v.REPORTING else lead)
    return found if set(lead[-1:]) & v.MEASURING and not others & (_SPOILERS | v.REPORTING | v.KEEPING) else []
