"""Reads one option, or several, from a reply."""

import re
from collections.abc import Sequence
from dataclasses import replace

from silab.questions.reader import vocabulary as v
from silab.questions.reader.afterthoughts import asserted, following, withdrawn
from silab.questions.reader.clauses import MENTION, Clause, Mention, Stance, mentions, sentences, stance
from silab.questions.reader.options import may_mean_longer, named_exactly, with_mentions
from silab.questions.reader.replies import answer_part, speaks_as_machine, spelled
from silab.questions.reader.tokens import PUNCTUATION, Token, tokenize
from silab.questions.reader.yes_no import agrees_with_the_statement, bears_out

_MOST_UNGRADED_OPTIONS = 3
_LIST_WORDS = frozenset({",", "and", "+", "the", "card", "also", "plus", "option", "letter", "number"})
_SPOILERS = v.NEGATIONS | v.REVERSALS | v.HEDGES | v.WEAKER | {MENTION, "when", "only"}
_COMPARISONS = (["over"], ["over", "option"], ["to"], ["out", "of"], ["rather", "than"], ["instead", "of"])
_ECHOES = v.FILLERS | {"i", "can", "am", "it", "is", "really", "think", "at", "all", "way"}
# Only a short subject, which leaves no room for another's view: "liberals feel spending should be ...".
_OPINION = r"(?:i (?:would )?(?:think|believe|feel|say) (?:that )?)?"
_PROPOSAL = re.compile(_OPINION + r"(?:the |federal |government )?\w+(?: (?:on|for) (?:the )?\w+)? should be")
_FACT = re.compile(_OPINION + r"(?:\w+ is(?: an?)?|(?:the )?\w+ (?:costs|takes))")


def read_answer(text: str, options: Sequence[str]) -> str | None:
    """The option that the reply commits to, as given in `options`; None when the text does not settle it."""
    text = answer_part(text)
    if (exact := named_exactly(text, options)) is not None:
        return exact
    tokens = _join_lists(with_mentions(tokenize(text), options), across_commas=False)
    chosen = _chosen(tokens, _judged(tokens, options, v.LEAD))
    named = {option for mention in chosen for option in mention.token.options}
    if len(named) != 1:
        return None
    option = named.pop()
    return None if _is_contradicted(option, chosen, tokens) or may_mean_longer(option, options, tokens) else option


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
    tokens = _join_lists(tokens, across_commas=True)
    judged = _judged(tokens, options, v.LEAD | {"both"})
    chosen = _chosen(tokens, judged)
    named = {option for mention in chosen for option in mention.token.options}
    for mention, _ in judged:
        comment = [*mention.lead, *mention.tail, *(word for clause in mention.later[:1] for word in clause.words)]
        if not mention.token.options <= named and not set(comment) & v.DISMISSALS:
            return None
    if not chosen or not _is_whole_list(chosen, named):
        return None
    return [option for option in options if option in named]


def _is_whole_list(chosen: list[Mention], named: set[str]) -> bool:
    """False if the list goes on ("E and the odd one") or may review every option ("E: needed. K: skip.")."""
    comments = [clause for mention in chosen for clause in mention.later[:1]]
    if any(clause.joiners == {"and"} and not set(clause.words) & v.SUBJECTS - {"that", "this"} for clause in comments):
        return False
    if any(clause.joiners & {":", "-"} and set(clause.words) & v.DISMISSALS for clause in comments):
        return False
    return not comments or any(mention.token.options == named for mention in chosen)


def _judged(tokens: list[Token], options: Sequence[str], frame: frozenset[str]) -> list[tuple[Mention, Stance]]:
    words = {option: {token.text for token in tokenize(option)} for option in options}
    has_degrees = any(own & v.DEGREES for own in words.values())
    judged = []
    for at, mention in enumerate(mentions(tokens)):
        if at == 0 and not set(mention.lead) <= frame:
            mention = _without_subject(mention, tokens)
        own = {word for option in mention.token.options for word in words[option]}
        if own & v.AMOUNTS:
            mention = _without_verb(mention)
        # On a graded scale, "completely agree" may mean another point than "Agree".
        is_long_scale = len(options) > _MOST_UNGRADED_OPTIONS and not own <= {"yes", "no"}
        graded = (has_degrees or is_long_scale) and not own & v.UNDECIDED
        found = stance(mention, frame if graded else frame | v.STRONGER, _tail_fits)
        if found is Stance.CHOSEN and _is_idiom(mention, own):
            found = Stance.PASSING
        elif found is Stance.CHOSEN and graded and _has_degree(mention):
            found = Stance.HEDGED
        judged.append((mention, found))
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
    if tail[0] in ("is", "would", "seems", "sounds", "fits"):
        return set(tail) <= v.VERDICTS and bool({"my", "me", "best", "answer"} & set(tail))
    if tail[-1] == MENTION and tail[:-1] in _COMPARISONS:
        return tail[0] != "to" or "prefer" in mention.lead
    tail = tail[1:] if tail[0] in v.STRONGER | {"card", "cards", "option"} else tail
    if set(tail) & _SPOILERS or "over" in tail[1:-1]:
        return False
    if tail[0] in v.PREPOSITIONS:
        opens_object = tail[0] != "to" or bool(set(tail[1:2]) & (v.DETERMINERS | v.PRONOUNS | {"test", "check"}))
        if set(mention.lead) & v.CHOOSING:  # "I choose A to be safe"
            return True
        return opens_object and (bool(mention.lead) or tail[0] == "with" or tail[1:] in (["that"], ["this"], ["it"]))
    if tail[0] in ("it", "them", "him", "you") and not set(tail[1:2]) <= v.PREPOSITIONS | v.TRAILING | v.STRONGER:
        return False
    return "i" in mention.lead and tail[0] in v.DETERMINERS | v.PRONOUNS


def _is_idiom(mention: Mention, own: set[str]) -> bool:
    """As in "I need a favor", "that is right" and "right, let me think"."""
    lead = mention.lead
    if lead[-1:] in (["a"], ["an"], ["my"]):
        return len(lead) > 1 and not set(lead) & (v.CHOOSING | v.NAMING | {"am"})
    if not lead and own <= v.FILLERS | {"right"}:
        return any(not clause.joiners & v.REASONS for clause in mention.later[:1])
    return lead[-2:] == ["that", "is"] and own <= v.VERDICTS


def _without_subject(mention: Mention, tokens: list[Token]) -> Mention:
    """Drops the subject of an opening "spending should be increased", or of a lone "Linda is a bank teller"."""
    lead = " ".join(mention.lead)
    opens = any(token is mention.token for token in next(sentences(tokens)))
    is_alone = sum(token.text not in PUNCTUATION for token in tokens) == len(mention.lead) + 1
    fits = (opens and _PROPOSAL.fullmatch(lead)) or (is_alone and _FACT.fullmatch(lead))
    is_plain = not set(mention.lead) & (_SPOILERS | {"nobody", "everyone", "everybody"})
    return replace(mention, lead=["it", "is"]) if fits and is_plain else mention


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
    """As in "I agree. Not really.", "yes, I would not" and "as an AI I have no opinion", which is no person's."""
    own = {token.text for token in tokenize(option)}
    rest = following(tokens, chosen[-1])
    if own in ({"yes"}, {"no"}) and not bears_out(own == {"yes"}, chosen[-1], rest):
        return True
    if len(side := own & {"agree", "disagree"}) == 1 and not agrees_with_the_statement(
        "agree" in side, chosen[-1], rest
    ):
        return True
    if not chosen[-1].lead and any(
        _ends_on_rival(option, clause) for sentence in rest for clause in asserted(sentence)
    ):
        return True
    if own & v.NEGATIVE_ANSWERS:
        return bool(own & (v.UNDECIDED | {"neither"})) and speaks_as_machine(spelled(tokens))
    after = [set(clause.words) for sentence in rest for clause in sentence]
    if chosen[-1].lead[-1:] == ["has"] and any("should" in words for words in after):
        return True  # "it has increased, and it should be cut"
    if not chosen[-1].lead and "the other" in spelled(tokens) and any(words & {"prefer", "rather"} for words in after):
        return True  # the option was a heading
    return any(words & v.NEGATIONS and words <= _ECHOES - {"sure"} | v.NEGATIONS for words in after[:2])


def _ends_on_rival(option: str, clause: Clause) -> bool:
    """As in "True, it is a known claim. The statement is false"."""
    named = clause.tokens[-1].options
    return bool(named) and option not in named and not set(clause.words) & v.NEGATIONS


def _join_lists(tokens: list[Token], across_commas: bool) -> list[Token]:
    """Makes one mention of "the E card and the 7"."""
    joined: list[Token] = []
    open_list: int | None = None
    for token in tokens:
        if token.options and open_list is not None and (across_commas or joined[-1].text != ","):
            joined[open_list:] = [replace(token, options=joined[open_list].options | token.options)]
            continue
        if token.options:
            open_list = len(joined)
        elif token.text not in _LIST_WORDS:
            open_list = None
        joined.append(token)
    return joined
