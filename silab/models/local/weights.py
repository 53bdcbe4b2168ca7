"""Finding a model's files: in a folder, in the Hugging Face cache, or on the hub."""

import hashlib
import sys
from dataclasses import dataclass
from pathlib import Path

from silab.content.files import parse_json, read_text
from silab.content.paths import user_path
from silab.errors import InputError
from silab.seeds import digest

REQUIRED = ("config.json", "tokenizer.json", "tokenizer_config.json")
SHARD_INDEX = "model.safetensors.index.json"
WANTED = [*REQUIRED, "generation_config.json", "chat_template.jinja", SHARD_INDEX, "model*.safetensors"]


@dataclass(frozen=True)
class Weights:
    folder: Path
    revision: str  # the hub's commit, or a hash of a folder's files


def find_weights(model_id: str) -> Weights:
    folder = user_path(model_id)
    if folder.is_dir():
        _require_complete(folder, model_id)
        files = sorted(file for pattern in WANTED for file in folder.glob(pattern))
        return Weights(folder, digest(*map(_file_hash, files)))
    folder = _from_hub(model_id)
    _require_complete(folder, model_id)
    return Weights(folder, folder.name)


def is_on_disk(model_id: str) -> bool:
    """False if a run would have to download it."""
    folder = user_path(model_id)
    if folder.is_dir():
        _require_complete(folder, model_id)
    return folder.is_dir() or _cached(model_id) is not None


def _cached(model_id: str) -> Path | None:
    from huggingface_hub import errors, snapshot_download

    try:
        cached = Path(snapshot_download(model_id, allow_patterns=WANTED, local_files_only=True))
    except errors.HFValidationError as error:
        raise InputError(f"local/{model_id} is neither a folder nor a Hugging Face id such as owner/name.") from error
    except errors.LocalEntryNotFoundError:
        return None
    return None if _missing(cached) else cached


def _from_hub(model_id: str) -> Path:
    from huggingface_hub import errors, snapshot_download

    if cached := _cached(model_id):
        return cached
    print(f"Downloading {model_id} from Hugging Face. This happens once.", file=sys.stderr)
    try:
        return Path(snapshot_download(model_id, allow_patterns=WANTED))
    except errors.RepositoryNotFoundError as error:
        raise InputError(
            f"local/{model_id} is neither a folder nor a model that Hugging Face offers you. "
            "Check the spelling; a gated model needs `hf auth login`."
        ) from error
    except (OSError, errors.HTTPError) as error:  # type: ignore[attr-defined]
        raise InputError(
            f"Could not download {model_id}: {str(error).strip().partition(chr(10))[0][:200]}\n"
            "Check the name, the network and the disk space and run it again, or give --model local/FOLDER."
        ) from error


def _missing(folder: Path) -> list[str]:
    index = folder / SHARD_INDEX
    shards = parse_json(read_text(index), index)["weight_map"].values() if index.is_file() else ["model.safetensors"]
    return [name for name in (*REQUIRED, *sorted(set(shards))) if not (folder / name).is_file()]


def _require_complete(folder: Path, model_id: str) -> None:
    if missing := _missing(folder):
        raise InputError(
            f"local/{model_id} lacks {', '.join(missing)}. It must be a chat model in Hugging Face safetensors format."
        )


def _file_hash(path: Path) -> str:
    with path.open("rb") as file:
        return hashlib.file_digest(file, "sha256").hexdigest()
