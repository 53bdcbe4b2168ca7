"""Asks the user before a run spends money, in a client that can ask. The cap holds in every client."""

from anyio import from_thread
from mcp.types import ElicitRequest, ElicitRequestFormParams, ElicitResult, InputRequiredResult

from silab.api.preview import Preview
from silab.base.errors import InputError
from silab.base.seeds import digest
from silab.display.formats import cost_range, dollars
from silab.server.texts import text
from silab.tools.base import Call

RETRYING_VERSION = "2026-07-28"  # from this version on, the client repeats its call with the answer
NO_FIELDS = {"type": "object", "properties": {}}


def consent(call: Call, planned: Preview) -> InputRequiredResult | None:
    """None if the run may start, or else the question for the client to put. Raises if the user has said no."""
    if planned.free or not planned.to_ask.trials:
        return None
    assert planned.to_ask.cost
    message = text(
        "may_spend",
        kind=planned.spec.kind,
        model=planned.spec.sampling.model,
        calls=f"{planned.to_ask.calls:,}",
        cost=cost_range(*planned.to_ask.cost),
        most=dollars(planned.limits.max_cost),
    )
    answer: object
    if (call.protocol_version or "") < RETRYING_VERSION:
        answer = from_thread.run(call.session.elicit_form, message, NO_FIELDS, call.request_id)
    else:
        key = f"spend-{digest(planned.out.name, message)[:12]}"  # a yes holds only for this run at this price
        answer = (call.input_responses or {}).get(key)
        if answer is None:
            question = ElicitRequest(params=ElicitRequestFormParams(message=message, requested_schema=NO_FIELDS))
            return InputRequiredResult(input_requests={key: question})
    if not (isinstance(answer, ElicitResult) and answer.action == "accept"):
        raise InputError(text("declined"))
    return None


def can_ask(call: Call) -> bool:
    ways = call.client_capabilities.elicitation if call.client_capabilities else None
    return ways is not None and (ways.form is not None or ways.url is None)
