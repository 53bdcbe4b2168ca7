"""From a model's name to its provider."""

from functools import cache
from importlib import import_module
from urllib.parse import urlsplit

from silab.base.errors import InputError, unknown
from silab.base.files import validate
from silab.base.settings import setting
from silab.journal.records import Sampling
from silab.languages.language import Language
from silab.models.base import Model, Worded
from silab.prompts.rules import OF_A_WHOLE

DEFAULT_MODEL = "local/HuggingFaceTB/SmolLM2-360M-Instruct"
PASTE = "paste"

_PROVIDERS = {
    "anthropic": ("anthropic", "AnthropicModel"),
    "claude-code": ("claude_code", "ClaudeCodeModel"),
    "local": ("local", "LocalModel"),
    "openai": ("openai", "OpenAIModel"),
    PASTE: ("paste", "PasteModel"),
}
_ALIASES = {
    "haiku": "anthropic/claude-haiku-5-5",
    "sonnet": "anthropic/claude-sonnet-5-6",
    "opus": "anthropic/claude-opus-5-6",
    "local": DEFAULT_MODEL,
    PASTE: f"{PASTE}/new-chat",
}
_BARE_PREFIXES = {"claude-": "anthropic", "gpt-": "openai"}
_ADDRESS_VARIABLES = {
    "anthropic": "ANTHROPIC_BASE_URL",
    "claude-code": "ANTHROPIC_BASE_URL",
    "openai": "OPENAI_BASE_URL",
}


def resolve_name(name: str | None) -> str:
    """`provider/id`. With no name and no SILAB_MODEL it is the free local model, whatever keys are set."""
    name = (name or setting("SILAB_MODEL") or DEFAULT_MODEL).strip()
    name = _ALIASES.get(name.lower(), name)
    provider, slash, model_id = name.partition("/")
    if not slash:
        model_id = name
        provider = next((owner for prefix, owner in _BARE_PREFIXES.items() if name.startswith(prefix)), "")
    if not provider or not model_id:
        forms = ", ".join([*(f"{provider}/ID" for provider in _PROVIDERS if provider != PASTE), *_ALIASES])
        raise InputError(f"Unknown model {name!r}. Name one as: {forms}.")
    if provider.lower() not in _PROVIDERS:
        raise unknown("provider", provider, _PROVIDERS)
    return f"{provider.lower()}/{model_id}"


@cache
def provider_of(model: str) -> type[Model]:
    module, name = _PROVIDERS[model.partition("/")[0]]
    provider: type[Model] = getattr(import_module(f"silab.models.{module}.model"), name)
    return provider


def model_for(sampling: Sampling, base_url: str | None, language: Language) -> Model:
    model = provider_of(sampling.model)(sampling, base_url)
    if isinstance(model, Worded):
        model.speak(language)
    return model


def resolve_address(model: str, base_url: str | None) -> str | None:
    """`--base-url`, or else the provider's own variable."""
    variable = _ADDRESS_VARIABLES.get(model.partition("/")[0])
    return base_url or (setting(variable) if variable else None)


def _host(address: str) -> str:
    advice = "--base-url must look like http://127.0.0.1:8080 or https://example.org/v1."
    try:
        parts = urlsplit(address)
        if parts.scheme in ("http", "https") and parts.hostname and parts.port != 0:
            return parts.hostname
    except ValueError as error:
        raise InputError(advice) from error
    raise InputError(advice)


def resolve_sampling(
    model: str,
    address: str | None,
    *,
    elicit: str | None,
    temperature: float | None,
    effort: str | None,
    max_tokens: int | None,
) -> Sampling:
    """The settings with the provider's defaults filled in. One that the model does not take is refused."""
    provider = provider_of(model)
    able = provider.capabilities
    if elicit is None and able.elicitations == OF_A_WHOLE:
        raise InputError(
            f"{model} only forecasts, reviews and drafts: each subject needs its own chat. Name another --model."
        )
    if elicit is not None and elicit not in able.elicitations:
        raise InputError(f"{model} cannot do --elicit {elicit}. It does: {', '.join(able.elicitations)}.")
    settings = {
        "model": model,
        "host": _host(address) if address else None,
        "elicit": elicit or able.elicitations[0],
        "temperature": temperature,
        "effort": effort,
        "max_tokens": able.max_tokens if max_tokens is None else max_tokens,
    }
    sampling = validate(Sampling, settings, "Run settings")
    provider(sampling, address)
    return sampling
