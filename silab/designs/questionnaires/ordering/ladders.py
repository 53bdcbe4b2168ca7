"""Labels that words put in order: along one ladder, or outwards on both sides of a middle."""

from collections.abc import Iterator, Sequence
from itertools import groupby, pairwise

from silab.designs.questionnaires.ordering.lexicon import (
    Ends,
    Ladder,
    Lexicon,
    Words,
    have_one_subject,
    lexicons,
    words_in,
)

FEWEST_RUNGS = 3
ALONE: Words = ()  # the degree of a word with none, as in "Agree"


def word_orders(labels: Sequence[Words], lexicon: Lexicon) -> Iterator[Ends]:
    """The ends under each reading that puts the labels in order."""
    if all(lexicon.vocabulary.isdisjoint(label) for label in labels):
        return
    for ladder in (lexicon.degrees, *lexicon.ladders):
        phrases = _deciding_phrases(labels, ladder, lexicon)
        if phrases and _is_a_climb(phrases, ladder):
            extremes = (0, max(ladder.values()))
            yield Ends(ladder[phrases[0]] in extremes, ladder[phrases[-1]] in extremes)
    if any(_follows_topic(labels, topic, lexicon) for topic in lexicon.topics):
        yield Ends()
    yield from _bipolar_orders(labels, lexicon)


def _shared(labels: Sequence[Words]) -> set[str]:
    return set(labels[0]).intersection(*labels)


def _deciding_phrases(labels: Sequence[Words], ladder: Ladder, lexicon: Lexicon) -> list[Words]:
    """Each label's lowest phrase of the ladder. Empty if a label has none, or speaks of something else."""
    # "Little" is a degree, but not in "Far too little" beside "Slightly too little".
    shared = {word for word in _shared(labels) if (word,) not in lexicon.fillers}
    own_words = [tuple(word for word in label if word not in shared) for label in labels]
    found, subjects = zip(*(lexicon.split(words, ladder) for words in own_words), strict=True)
    phrases = [min(held, key=ladder.__getitem__, default=ALONE) for held in found]
    are_distinct = len(set(phrases)) == len(labels)
    are_rungs = all(phrase in ladder for phrase in phrases)
    return phrases if are_distinct and are_rungs and have_one_subject(subjects) else []


def _rises(rungs: Sequence[int]) -> bool:
    return all(lower <= higher for lower, higher in pairwise(rungs))


def _is_a_climb(phrases: Sequence[Words], ladder: Ladder) -> bool:
    rungs = [ladder[phrase] for phrase in phrases]
    return len(set(rungs)) >= FEWEST_RUNGS and (_rises(rungs) or _rises(rungs[::-1]))


def _follows_topic(labels: Sequence[Words], topic: Ladder, lexicon: Lexicon) -> bool:
    """A label's first phrase decides, as in "College graduate / some postgraduate"."""
    found = [lexicon.split(label, topic)[0] for label in labels]
    return all(found) and _is_a_climb([phrases[0] for phrases in found], topic)


def _bipolar_orders(labels: Sequence[Words], lexicon: Lexicon) -> Iterator[Ends]:
    for split in range(1, len(labels)):
        left = labels[:split][::-1]
        for middle, right in ((None, labels[split:]), (labels[split], labels[split + 1 :])):
            if not right or _shared(left) == _shared(right):
                continue
            is_mirrored = len(left) == len(right) > 1
            has_midpoint = middle is not None and _is_midpoint(middle, [*left, *right], lexicon)
            are_graded = middle is None and min(len(left), len(right)) > 1
            # A label alone on its side shows no degree, and "Tea, Neither, Coffee" is no scale.
            are_poles = all(len(side) == 1 and _is_a_pole(side[0], lexicon) for side in (left, right))
            is_shaped = is_mirrored or are_graded or (has_midpoint and (are_poles or min(len(left), len(right)) > 1))
            if is_shaped and _grows_stronger(left, lexicon) and _grows_stronger(right, lexicon):
                yield Ends(is_mirrored, is_mirrored)


def _grows_stronger(side: Sequence[Words], lexicon: Lexicon) -> bool:
    if len(side) == 1:
        return True
    phrases = _deciding_phrases(side, lexicon.degrees, lexicon)
    rungs = [lexicon.degrees[phrase] for phrase in phrases]
    return len(set(rungs)) > 1 and _rises(rungs)


def _is_a_pole(label: Words, lexicon: Lexicon) -> bool:
    return bool(lexicon.split(label, lexicon.poles)[0])


def _is_midpoint(label: Words, sides: Sequence[Words], lexicon: Lexicon) -> bool:
    found, subject = lexicon.split(label, lexicon.midpoints)
    return bool(found) and subject <= {word for side in sides for word in side}


def could_be_a_point(label: Words, scale: Sequence[Words]) -> bool:
    """Whether it has the scale's own words, or only words of order, as a midpoint that is listed last does."""
    every_word = {*label}.union(*scale)
    lexicon = max(lexicons(), key=lambda lexicon: len(lexicon.vocabulary & every_word))
    known = lexicon.of_order | lexicon.of_amounts
    subject = lexicon.split(label, known)[1]
    return not subject or any(subject & lexicon.split(point, known)[1] for point in scale)


def sides_of(labels: Sequence[str]) -> list[list[str]]:
    """The two sides of a scale between opposites, without its midpoint. Empty for any other labels."""
    for lexicon in lexicons():
        subjects = {label: lexicon.split(words_in(label), lexicon.degrees)[1] for label in labels}
        midpoints = lexicon.midpoints.difference(lexicon.degrees)  # "Moderately good" is on a side
        points = [label for label in labels if subjects[label] and not lexicon.split(words_in(label), midpoints)[0]]
        sides = [(subject, list(side)) for subject, side in groupby(points, key=subjects.__getitem__)]
        if len(sides) == 2 and len(labels) - len(points) <= 1:
            (first, left), (second, right) = sides
            own_words = (first - second, second - first)
            if all(len(own) == 1 and tuple(own) in lexicon.poles for own in own_words):
                return [left, right]
    return []
