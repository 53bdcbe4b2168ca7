"""What may leave a run whose personas are real respondents.

A model may quote its persona in any reply, tool argument or refusal. So only closed answers and silab's own words pass.
"""

from silab.base.gate import FEWEST_SHOWN as FEWEST_SHOWN
from silab.journal.answers import Response
from silab.journal.manifest import Manifest

TEXTS = "texts"  # the folder of a run's content that holds answers to be coded
WITHHELD = "(withheld: it may hold a real respondent's details)"
_OWN_REASONS = ("invalid", "excluded")  # the others can be a provider's words


def shows_respondents(manifest: Manifest) -> bool:
    return not manifest.generated and (manifest.spec.strategies != ("none",) or TEXTS in manifest.content)


def shareable_reason(status: str, reason: str | None) -> str | None:
    return reason if status in _OWN_REASONS or reason is None else WITHHELD


def shareable_response(response: Response) -> Response:
    """The standard columns only, since one that a kind of run adds may hold a trait."""
    closed = response.option_order or isinstance(response.answer, int | float)
    reason = shareable_reason(response.status, response.reason)
    return response._replace(labels={}, text=None, answer=response.answer if closed else None, reason=reason)
