"""A whole run as blocks: its results, then where they came from."""

from collections import Counter
from collections.abc import Iterator, Mapping, Sequence

from silab.display.blocks import Block, Notes
from silab.display.formats import dollars
from silab.journal.manifest import Manifest
from silab.journal.records import count_ended
from silab.populations.packs import GENERATED_NOTE

UNFINISHED, THIS_RUN = "UNFINISHED", "This run"


def run_blocks(
    manifest: Manifest,
    results: Sequence[Block],
    statuses: Counter[str],
    reasons: Sequence[tuple[str, str, int]],
    *,
    all: bool = True,
) -> list[Block]:
    """Without `all`, only what went wrong or was left out is said of the run, and what it cost."""
    ended = count_ended(statuses)
    blocks: list[Block] = []
    if manifest.unfinished:
        so_far = f"These results rest on {ended:,} of {manifest.trials:,} trials. The same command resumes."
        blocks.append(Notes(UNFINISHED, [manifest.unfinished, so_far]))
    usable = f"{statuses['ok']:,} of {ended:,} answers were usable."
    answers = [f"{count:,} {status}: {reason}." for status, reason, count in reasons]
    if (reused := statuses["ok"] - manifest.calls) > 0 and manifest.spec.sampling.elicit == "forecast":
        usable += f" Taken from earlier runs: {reused:,}."
    if statuses["error"]:
        answers.append("The same command asks again where a trial ended in error.")
    if all:
        return [*blocks, *results, Notes(THIS_RUN, [usable, *answers, *provenance(manifest)])]
    changes = [f"For later answers, {change}." for change in manifest.sent_later]
    lines = [*manifest.notes, *changes, f"{usable} {source_of(manifest)}", *answers, *lost_replies([manifest])]
    return [*blocks, *results, Notes("", lines, brief=True)]


def source_of(manifest: Manifest) -> str:
    sampling = manifest.spec.sampling
    if sampling.provider == "paste":
        return "By a chat, whose model silab cannot name."
    models = (
        " and ".join(manifest.reported_models)
        if len(manifest.reported_models) > 1
        else sampling.model.partition("/")[2]
    )
    has_personas = manifest.spec.strategies != ("none",) and "pack" in manifest.content
    personas = f" with {'generated ' if manifest.generated else ''}personas" if has_personas else ""
    cost = "" if manifest.cost == 0 else f" Cost: {dollars(manifest.cost)}."
    return f"By {models}{personas}.{cost}"


def provenance(manifest: Manifest) -> list[str]:
    spec, tokens = manifest.spec, manifest.tokens
    if spec.sampling.provider == "paste":
        return [f"The replies came from a chat, whose model silab cannot name; seed {spec.seed}.", *manifest.notes]
    sent = ", ".join(f"{name} {value}" for name, value in _flat(manifest.sent) if name != "model")
    lines = [
        f"Model {spec.sampling.model}{spec.sampling.at_host}, by {spec.sampling.elicit}; seed {spec.seed}.",
        f"Settings sent: {sent}.",
    ]
    lines += [f"For later answers, {change}." for change in manifest.sent_later]
    if manifest.reported_models:
        several = " More than one model answered." if len(manifest.reported_models) > 1 else ""
        lines.append(f"The provider reported: {', '.join(manifest.reported_models)}.{several}")
    if spec.strategies != ("none",):
        only = f", only {' and '.join(spec.where)}" if spec.where else ""
        drawn = manifest.generated and "pack" in manifest.content  # a forum's agents are written, as its notes say
        lines.append(f"Personas: {spec.pack}{only}. {GENERATED_NOTE if drawn else ''}".strip())
    cached = f" ({tokens.cache_read / tokens.prompt:.0%} read from the cache)" if tokens.prompt else ""
    lost = f", and up to {dollars(manifest.unconfirmed_cost)} unconfirmed" if manifest.unconfirmed_cost else ""
    calls = "1 call" if manifest.calls == 1 else f"{manifest.calls:,} calls"
    usage = f"{calls}, {tokens.prompt:,} tokens in{cached}, {tokens.output:,} out"
    return [*lines, *manifest.notes, f"{usage}. Cost: {dollars(manifest.cost)}{lost}.", *lost_replies([manifest])]


def lost_replies(manifests: Sequence[Manifest]) -> list[str]:
    """A line on the calls of these runs that may have been billed and gave no answer, if there are any."""
    losing = [manifest for manifest in manifests if manifest.lost_replies]
    if not losing:
        return []
    count = sum(manifest.lost_replies for manifest in losing)
    likely = [manifest.lost_replies * manifest.cost / manifest.calls for manifest in losing if manifest.cost]
    about = f", about {dollars(sum(likely))} more at the other calls' average" if len(likely) == len(losing) else ""
    return [f"{count:,} {'reply was' if count == 1 else 'replies were'} lost, and may have been billed{about}."]


def _flat(settings: Mapping[str, object]) -> Iterator[tuple[str, object]]:
    for name, value in settings.items():
        if isinstance(value, dict):
            yield from ((f"{name}.{inner}", part) for inner, part in _flat(value))
        else:
            yield name, value
