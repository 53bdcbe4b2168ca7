"""Reads one option, or several, from a reply."""

import re
from collections.abc import Sequence
from dataclasses import replace

from silab.content.reader import vocabulary as v
from silab.content.reader.clauses import MENTION, Mention, Stance, clauses, mentions, sentences, stance, withdrawn
from silab.content.reader.options import named_exactly, with_mentions
from silab.content.reader.replies import answer_part, speaks_as_machine, spelled
from silab.content.reader.tokens import Token, tokenize

_MOST_UNGRADED_OPTIONS = 3
_LIST_WORDS = frozenset({",", "and", "+", "the", "card", "also", "plus", "option", "letter", "number"})
_SPOILERS = v.NEGATIONS | v.REVERSALS | v.HEDGES | v.WEAKER | {MENTION, "when", "only"}
_ECHOES = v.FILLERS | {"i", "am", "it", "is", "really", "think", "at", "all"}


def read_answer(text: str, options: Sequence[str]) -> str | None:
    """The option that the reply commits to, as given in `options`; None when the text does not settle it."""
    text = answer_part(text)
    if (exact := named_exactly(text, options)) is not None:
        return exact
    tokens = with_mentions(tokenize(text), options)
    chosen = _chosen(tokens, _judged(tokens, options))
    named = {option for mention in chosen for option in mention.token.options}
    if len(named) != 1:
        return None
    option = named.pop()
    return None if _is_contradicted(option, chosen, tokens) else option


def read_several(text: str, options: Sequence[str]) -> list[str] | None:
    """The options that the reply commits to, in the order of `options`; None unless it settles the whole set."""
    text = answer_part(text)
    if (exact := named_exactly(text, options)) is not None:
        return [exact]
    if not any(re.search(r"\d,\d", option) for option in options):
        text = text.replace(",", ", ")
    tokens = with_mentions(tokenize(text), options)
    if any(len(token.options) > 1 for token in tokens):
        return None
    tokens = _join_lists(tokens)
    judged = _judged(tokens, options)
    chosen = _chosen(tokens, judged)
    named = {option for mention in chosen for option in mention.token.options}
    # A list with comments may be a review of every option: "E: needed. K: skip."
    whole = any(mention.token.options == named for mention in chosen) or not any(m.later for m in chosen)
    for mention, _ in judged:
        comment = [*mention.lead, *mention.tail, *(word for clause in mention.later[:1] for word in clause.words)]
        if not mention.token.options <= named and not set(comment) & v.DISMISSALS:
            return None
    if not whole or any(set(m.later[0].words) & v.DISMISSALS and ":" in m.later[0].joiners for m in chosen if m.later):
        return None
    return [option for option in options if option in named] or None


def _judged(tokens: list[Token], options: Sequence[str]) -> list[tuple[Mention, Stance]]:
    words = {option: {token.text for token in tokenize(option)} for option in options}
    graded = len(options) > _MOST_UNGRADED_OPTIONS or any(own & v.DEGREES for own in words.values())
    judged = []
    for mention in mentions(tokens):
        if all(words[option] & v.AMOUNTS for option in mention.token.options):
            mention = _without_verb(mention)
        found = stance(mention, v.LEAD if graded else v.LEAD | v.STRONGER, _tail_fits)
        regraded = graded and found is Stance.CHOSEN and _has_degree(mention)
        judged.append((mention, Stance.HEDGED if regraded else found))
    return judged


def _chosen(tokens: list[Token], judged: list[tuple[Mention, Stance]]) -> list[Mention]:
    """The commitments, unless the reply also hedges, denies one of them or takes it back."""
    chosen = [mention for mention, found in judged if found is Stance.CHOSEN]
    named = {option for mention in chosen for option in mention.token.options}
    for mention, found in judged:
        if found is Stance.HEDGED or (found is Stance.DENIED and mention.token.options & named):
            return []
    return [] if not chosen or withdrawn(tokens, chosen) else chosen


def _tail_fits(mention: Mention) -> bool:
    """Whether what follows leaves the option its own sense, as "doubt" after "no" does not."""
    tail = mention.tail
    if set(tail) <= v.TRAILING | v.STRONGER | {"i", "think", "guess", "would", "say", "do", "am", "is", "for", "me"}:
        return True
    if tail[0] == "i":  # "no I would not"
        return not mention.lead and MENTION not in tail
    if tail[0] in ("is", "would", "seems", "sounds"):
        return set(tail) <= v.VERDICTS and bool({"my", "me", "best", "answer"} & set(tail))
    if tail[0] == "over" and tail[-1] == MENTION:
        return len(tail) <= 3
    tail = tail[1:] if tail[0] in v.STRONGER | {"card", "cards", "option"} else tail
    if set(tail) & _SPOILERS:
        return False
    if tail[0] in v.PREPOSITIONS:
        opens_object = tail[0] != "to" or bool(set(tail[1:2]) & (v.DETERMINERS | v.PRONOUNS | {"test", "check"}))
        return opens_object and (bool(mention.lead) or tail[0] == "with")
    return "i" in mention.lead and tail[0] in v.DETERMINERS | v.PRONOUNS


def _without_verb(mention: Mention) -> Mention:
    """Drops "trust them" from "I trust them a lot"."""
    lead = mention.lead
    is_plain = lead[:1] == ["i"] and not set(lead) & (_SPOILERS | v.DEGREES | v.CONDITIONS | v.BOUNDS)
    if is_plain and len(lead) > 2 and not mention.tail and set(lead[2:]) <= v.PRONOUNS | {"about"}:
        return replace(mention, lead=["i"])
    return mention


def _has_degree(mention: Mention) -> bool:
    beside = {*mention.lead[-1:], *mention.tail}
    for clause in mention.later[:1]:
        if set(clause.words) <= v.DEGREES | {"a", "only", "just", "not"}:
            beside |= set(clause.words)
    return bool(beside & v.DEGREES)


def _is_contradicted(option: str, chosen: list[Mention], tokens: list[Token]) -> bool:
    """As in "I agree. Not really.", or "as an AI I have no opinion", which is no person's "No opinion"."""
    own = {token.text for token in tokenize(option)}
    if own & v.NEGATIVE_ANSWERS:
        excuses = own & {"opinion", "know", "sure", "preference", "neither"}
        return bool(excuses) and speaks_as_machine(spelled(tokens))
    at = next(at for at, token in enumerate(tokens) if token is chosen[-1].token)
    after = [set(clause.words) for sentence in sentences(tokens[at:]) for clause in clauses(sentence)]
    return any(words & v.NEGATIONS and words <= _ECHOES - {"sure"} | v.NEGATIONS for words in after[1:3])


def _join_lists(tokens: list[Token]) -> list[Token]:
    """Makes one mention of "the E card and the 7"."""
    joined: list[Token] = []
    open_list: int | None = None
    for token in tokens:
        if token.options and open_list is not None:
            joined[open_list:] = [replace(token, options=joined[open_list].options | token.options)]
            continue
        if token.options:
            open_list = len(joined)
        elif token.text not in _LIST_WORDS:
            open_list = None
        joined.append(token)
    return joined
