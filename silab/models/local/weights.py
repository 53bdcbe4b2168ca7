"""Finding a model's files: in a folder, in the Hugging Face cache, or on the hub."""

import hashlib
import sys
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from fnmatch import fnmatch
from pathlib import Path

from silab.base.errors import InputError
from silab.base.files import read_json
from silab.base.paths import user_path
from silab.base.seeds import digest

REQUIRED = ("config.json", "tokenizer.json", "tokenizer_config.json")
SHARD_INDEX = "model.safetensors.index.json"
SHARDS = "model*.safetensors"
WANTED = [*REQUIRED, "generation_config.json", "chat_template.jinja", SHARD_INDEX, SHARDS]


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
    folder = _cached(model_id) or _download(model_id)
    _require_complete(folder, model_id)
    return Weights(folder, folder.name)


def stored_bytes(model_id: str) -> int:
    """The size of the weights, without downloading them."""
    if folder := folder_on_disk(model_id):
        return sum(file.stat().st_size for file in folder.glob(SHARDS))
    return sum(size for name, size in _on_the_hub(model_id).items() if fnmatch(name, SHARDS))


def _on_the_hub(model_id: str) -> dict[str, int]:
    """The wanted files, with their sizes. Asked for by branch, since a mirror may not know a commit's hash."""
    from huggingface_hub import RepoFile, list_repo_tree

    with _naming_hub_faults(model_id):
        files = [entry for entry in list_repo_tree(model_id) if isinstance(entry, RepoFile)]
    return {file.path: file.size for file in files if any(fnmatch(file.path, pattern) for pattern in WANTED)}


def folder_on_disk(model_id: str) -> Path | None:
    """None if a run would have to download it."""
    folder = user_path(model_id)
    if not folder.is_dir():
        return _cached(model_id)
    _require_complete(folder, model_id)
    return folder


def _cached(model_id: str) -> Path | None:
    from huggingface_hub import errors, snapshot_download

    try:
        cached = Path(snapshot_download(model_id, allow_patterns=WANTED, local_files_only=True))
    except errors.HFValidationError as error:
        raise InputError(f"local/{model_id} is neither a folder nor a Hugging Face id such as owner/name.") from error
    except errors.LocalEntryNotFoundError:
        return None
    return None if _missing(cached) else cached


def _download(model_id: str) -> Path:
    from huggingface_hub import hf_hub_download

    print(f"Downloading {model_id} from Hugging Face. This happens once.", file=sys.stderr)
    names = dict.fromkeys([*_on_the_hub(model_id), REQUIRED[0]])
    with _naming_hub_faults(model_id):
        # Each commit has a folder of its own, so a model that changes meanwhile is found incomplete, and never mixed.
        return [Path(hf_hub_download(model_id, name)) for name in names][-1].parent


@contextmanager
def _naming_hub_faults(model_id: str) -> Iterator[None]:
    from huggingface_hub import errors

    try:
        yield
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


def shards(folder: Path) -> list[Path]:
    index = folder / SHARD_INDEX
    names = read_json(index)["weight_map"].values() if index.is_file() else ["model.safetensors"]
    return [folder / name for name in sorted(set(names))]


def _missing(folder: Path) -> list[str]:
    needed = [folder / name for name in REQUIRED] + shards(folder)
    return [path.name for path in needed if not path.is_file()]


def _require_complete(folder: Path, model_id: str) -> None:
    if missing := _missing(folder):
        raise InputError(
            f"local/{model_id} lacks {', '.join(missing)}. It must be a chat model in Hugging Face safetensors format."
        )


def _file_hash(path: Path) -> str:
    with path.open("rb") as file:
        return hashlib.file_digest(file, "sha256").hexdigest()
