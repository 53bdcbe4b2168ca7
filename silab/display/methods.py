"""A paragraph for a paper's methods section, from what the run recorded."""

import json
from collections import Counter

from silab.display.views import View
from silab.journal.manifest import Manifest
from silab.journal.records import count_ended
from silab.models.paste.chats import SUBAGENT, THIS_CHAT
from silab.populations.packs import PackInfo

_CHATS = {THIS_CHAT: "the researcher's own conversation", SUBAGENT: "what the researcher's chat said was a subagent"}
_ROUTES = {
    "anthropic": "through Anthropic's Messages API",
    "openai": "through an OpenAI-compatible API",
    "claude-code": "through the Claude Agent SDK",
    "local": "run on the researcher's own computer",
}
_ELICITATIONS = {
    "sample": "Each answer was one sampled reply.",
    "logprobs": "Each answer was the model's own probabilities over the valid answers, rescaled to sum to one.",
    "forecast": "The model saw all conditions together, and stated the distribution of people's answers in each.",
    "report": "What it wrote is model-labelled.",
    "distribution": "Each answer was a set of probabilities that the model stated.",
}
_LOSSES = {
    "invalid": "invalid",
    "refused": "refused",
    "error": "lost to errors",
    "excluded": "excluded by the rule that the study applied to people",
}


def methods_paragraph(
    manifest: Manifest, pack: PackInfo | None, personas: int, statuses: Counter[str], view: View
) -> str:
    sentences = [
        _model(manifest, view.work or "Responses were simulated"),
        _ELICITATIONS[manifest.spec.sampling.elicit],
        _personas(manifest, pack, personas) if pack else "",
        view.methods,
        _exclusions(manifest, statuses, by_page=view.by_page),
        *manifest.notes,
    ]
    return " ".join(filter(None, sentences))


def _model(manifest: Manifest, work: str) -> str:
    sampling = manifest.spec.sampling
    first, last = manifest.started[:10], (manifest.ended or "")[:10]
    dates = f"on {first}" if first == last else f"from {first}{f' to {last}' if last else ''}"
    others = [name for name in manifest.reported_models if name != sampling.model_id]
    reported = f" (reported as {' and '.join(manifest.reported_models)})" if others else ""
    if sampling.provider == "paste":
        chat = _CHATS.get(sampling.model, "a chat into which the prompt was pasted")
        return (
            f"{work} with a chat model that silab cannot name, in {chat}, {dates} (UTC), using silab {manifest.silab}"
            f" with seed {manifest.spec.seed}."
        )
    route = _ROUTES.get(sampling.provider, f"through {sampling.provider}") + sampling.at_host
    sent = [f"{name} = {json.dumps(value)}" for name, value in manifest.sent.items() if name != "model"]
    settings = f"The settings sent were {', '.join(sent)}; all others were" if sent else "All settings were"
    return (
        f"{work} with {sampling.model_id}{reported}, {route}, {dates} (UTC), using silab"
        f" {manifest.silab} with seed {manifest.spec.seed}. {settings} left at their defaults."
    )


def _personas(manifest: Manifest, pack: PackInfo, personas: int) -> str:
    spec = manifest.spec
    if spec.strategies == ("none",):
        return "Subjects were given no persona."
    sort = "generated personas, none of them a real person," if manifest.generated else "personas of real respondents"
    source = f" ({pack.source})" if pack.source else ""
    only = f", limited to {' and '.join(spec.where)}" if spec.where else ""
    how = f"{'strategy' if len(spec.strategies) == 1 else 'strategies'} {', '.join(spec.strategies)}"
    how += f", which also showed their {', '.join(shown)}" if (shown := spec.params.get("show")) else ""
    return f"Subjects took on {personas:,} distinct {sort} from the pack {spec.pack}{source}{only}, by the {how}."


def _exclusions(manifest: Manifest, statuses: Counter[str], *, by_page: bool) -> str:
    ended = count_ended(statuses)
    lost = [f"{statuses[status]:,} {words}" for status, words in _LOSSES.items() if statuses[status]]
    rest = "on the rest, the unusable answers" if by_page else "the rest"
    left_out = f"; {rest} were left out and not replaced ({', '.join(lost)})" if lost else ""
    unfinished = f" The run is unfinished: {manifest.trials:,} were planned." if ended < manifest.trials else ""
    unit, usable = ("pages of answers", "wholly usable") if by_page else ("answers", "usable")
    return f"Of {ended:,} {unit}, {statuses['ok']:,} were {usable}{left_out}.{unfinished}"
