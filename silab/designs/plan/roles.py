"""Questions that are no outcome: consent forms, contact details, facts about a person, and checks."""

from collections.abc import Collection, Iterator

from silab.designs.flows.model import Flow
from silab.designs.flows.rehearsing.stand_in import screens
from silab.designs.flows.rehearsing.ways import items_tested
from silab.designs.flows.words import words_of
from silab.designs.plan.chance.tracing import Showing, Trace, TracedQuestion
from silab.designs.plan.model import asking
from silab.designs.plan.words import says

LONGEST_FACT = 200  # characters of a question that asks for a fact or a contact
MOST_OPTIONS_OF_CONSENT = 3


def paperwork_of(trace: Trace, flow: Flow) -> frozenset[str]:
    """The items that ask for consent or for contact details. What a draw changes is never one."""
    found = set(_consent_forms(trace, flow))
    found.update(showing.item.id for showing in trace.showings if _asks_for_contact(showing, html=flow.html))
    varied = {showing.item.id for showing in trace.showings if showing.piped}
    return frozenset(found - varied)


def _consent_forms(trace: Trace, flow: Flow) -> Iterator[str]:
    """They come before any treatment."""
    screening = {name for condition in screens(flow) for name in items_tested(condition)}
    for showing in trace.showings:
        item, block = showing.item, showing.block
        if showing.draws or showing.slots:
            return
        boxes = [box for box in item.boxes if box.kind != "text"]
        is_yes_or_no = all(0 < len(box.options) <= MOST_OPTIONS_OF_CONSENT for box in boxes)
        is_named = says("consent_names", block.name, item.name) and flow.html
        labels = [option.label for box in boxes for option in box.options]
        is_condition = item.id in screening and says("consent_options", *labels)
        if is_yes_or_no and (is_named or is_condition or _asks_consent(words_of([item], html=flow.html))):
            yield item.id


def _asks_consent(text: str) -> bool:
    return says("consent", text) and says("own_study", text)


def _asks_for_contact(showing: Showing, *, html: bool) -> bool:
    item = showing.item
    if not item.boxes or any(box.options for box in item.boxes):
        return False
    if any(box.content in ("ValidEmail", "ValidZip", "ValidPhone", "ValidUSPhone") for box in item.boxes):
        return True
    words = words_of([item], html=html)
    return says("contact", item.name) or (len(words) <= LONGEST_FACT and says("contact", words))


def is_paperwork(question: TracedQuestion, paperwork: frozenset[str]) -> bool:
    """So is a question with one option, which only asks to go on, and one that dictates its answer."""
    item = question.showings[0].item
    has_one_option = len(question.question.choices) == 1 and not question.question.several
    is_instructed = bool(question.question.choices) and says("instructed", asking(question.question.text)[-1])
    return not question.is_labels and (has_one_option or is_instructed or item.id in paperwork)


def asks_for_a_fact(text: str) -> bool:
    return len(text) <= LONGEST_FACT and says("background", text)


def is_background(question: TracedQuestion) -> bool:
    return asks_for_a_fact(question.question.text) or says("background_names", question.showings[0].block.name)


def is_check(question: TracedQuestion) -> bool:
    block = question.showings[0].block
    return says("check_names", question.question.id, block.name)


def asides_of(trace: Trace, flow: Flow, paperwork: frozenset[str], checks: Collection[str]) -> list[str]:
    """The questions that a study is not about: facts about a person, and then consent, contacts, checks and screens."""
    screening = {name for condition in screens(flow) for name in items_tested(condition)}
    facts, formalities = [], []
    for name, asked in trace.questions.items():
        place = asked.showings[0]
        is_screen = says("screen_names", name, place.block.name) or says("screen", asked.question.text)
        if is_screen or name in checks or is_check(asked) or is_paperwork(asked, paperwork):
            formalities.append(name)
        elif is_background(asked) or place.item.id in screening:
            facts.append(name)
    return facts + formalities


def is_pretest(question: TracedQuestion) -> bool:
    return says("pretest_names", question.question.id)


def is_typed_amount(question: TracedQuestion) -> bool:
    is_own_box = all(box.beside is None for box in question.showings[0].item.boxes)
    lines = asking(question.question.text)
    wants_amount = says("amount", *lines) and not says("reasons", *lines)
    return question.question.free_text and is_own_box and wants_amount and not is_background(question)
