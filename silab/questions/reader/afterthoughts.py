"""Decides whether the rest of a reply takes back the answer that it gave."""

from collections.abc import Sequence

from silab.questions.reader import vocabulary as v
from silab.questions.reader.clauses import MENTION, NEW_STARTS, Clause, Mention, clauses, sentences
from silab.questions.reader.replies import declines, spelled
from silab.questions.reader.tokens import PUNCTUATION, SENTENCE_ENDS, Token


def following(tokens: Sequence[Token], mention: Mention) -> list[list[Clause]]:
    """The clauses after the mention's own, by sentence. The first list is the rest of its sentence."""
    return [mention.later, *map(clauses, list(sentences(tokens[_place(tokens, mention) :]))[1:])]


def asserted(sentence: Sequence[Clause]) -> list[Clause]:
    """The clauses that come before any reason."""
    return list(sentence[: next((at for at, c in enumerate(sentence) if c.joiners & v.REASONS), len(sentence))])


def withdrawn(tokens: Sequence[Token], chosen: Sequence[Mention]) -> bool:
    """Whether a refusal, a retraction, an objection or a condition comes with the last commitment or after it."""
    last = chosen[-1]
    at = _place(tokens, last)
    start = max((i for i in range(at) if tokens[i].text in SENTENCE_ENDS | NEW_STARTS), default=0)
    rest = spelled(tokens[at:])
    same, *others = following(tokens, last)
    openings = [[word for clause in sentence for word in clause.words][:2] for sentence in others]
    if declines(spelled(tokens[start:])) or any(phrase in rest for phrase in v.RETRACTIONS + v.DOUBTS):
        return True
    if any(words[:1] == ["unless"] or words in (["only", "if"], ["or", "not"]) for words in openings):
        return True
    if any(clause.joiners & v.TURNS and not _is_harmless(clause, last) for clause in asserted(same)):
        return True
    return any(_turns_away(sentence, last) for sentence in [same, *others]) or _is_beyond_reading(tokens, last)


def _is_beyond_reading(tokens: Sequence[Token], answer: Mention) -> bool:
    """Whether a bare answer stands beside words that may be in another language: "Ja, aber eigentlich nein"."""
    if set(answer.lead) & (v.SURELY_ENGLISH | {"i"}):
        return False
    for sentence in sentences(tokens):
        words = {token.text for token in sentence if not token.text[-1].isdigit()} - PUNCTUATION - {MENTION}
        if not words <= v.KNOWN and not words & v.SURELY_ENGLISH:
            return True
    return False


def _place(tokens: Sequence[Token], mention: Mention) -> int:
    return next(at for at, token in enumerate(tokens) if token is mention.token)


def _rivals(clause: Clause, answer: Mention) -> bool:
    own = (answer.token.number, answer.token.options)
    return any(token.text == MENTION and (token.number, token.options) != own for token in clause.tokens)


def _is_harmless(clause: Clause, answer: Mention) -> bool:
    """As in "but it is a hard call" and "but not B"."""
    if _rivals(clause, answer):
        return clause.words == ["not", MENTION]
    return bool(set(clause.words) & v.CONCESSIONS) and not set(clause.words) & (v.NEGATIONS | {"too", "would"})


def _turns_away(sentence: Sequence[Clause], answer: Mention) -> bool:
    """As in "however, I never could" and "actually, 4 feels right"."""
    turned = conceded = False
    for clause in sentence:
        words = set(clause.words)
        turned = turned or bool(clause.joiners & v.TURNS or words & {"actually", "realistically", "reality"})
        conceded = conceded or "though" in clause.joiners or "although" in clause.joiners
        if clause.joiners & v.REASONS or _is_harmless(clause, answer):
            continue
        if turned and (_rivals(clause, answer) or words & {"i", "wrong"}):
            return True
        if conceded and "i" in words and words & v.NEGATIONS:
            return True
    return False
