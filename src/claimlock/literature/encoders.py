"""Two kinds of small model, run by ONNX Runtime: one embeds texts, one judges entailment."""

import json
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import cache
from pathlib import Path
from typing import TYPE_CHECKING, Any

from claimlock.core.errors import InputError

if TYPE_CHECKING:
    import numpy as np
    from numpy.typing import NDArray

    Vectors = NDArray[np.float32]

DEFAULT_EMBEDDER = "Xenova/all-MiniLM-L6-v2"
Embed = Callable[[Sequence[str]], "Vectors"]
Entail = Callable[[str, str], dict[str, float]]

_WEIGHTS = ("model.onnx", "onnx/model.onnx")
_EMBEDDED_TOKENS = 256  # what sentence-transformers reads of a text with MiniLM
_PAIR_TOKENS = 512
_RELATIONS = {"entailment", "neutral", "contradiction"}


class ExtraMissing(InputError):
    def __init__(self) -> None:
        super().__init__(
            "the embeddings extra is not installed",
            help='run `pip install ".[embeddings]"` in Claimlock\'s folder',
        )


@dataclass(frozen=True)
class _Model:
    session: Any
    tokenizer: Any
    config: dict[str, Any]

    def run(self, encoding: Any) -> "Vectors":
        """One text at a time: on a CPU, the padding of a batch costs more than batching saves."""
        import numpy as np

        given = {
            "input_ids": encoding.ids,
            "attention_mask": encoding.attention_mask,
            "token_type_ids": encoding.type_ids,
        }
        feed = {i.name: np.array([given[i.name]], np.int64) for i in self.session.get_inputs()}
        return np.asarray(self.session.run(None, feed)[0][0], np.float32)


def model_name(name: str) -> str:
    """A folder by its full path, so that the name holds in any working directory."""
    folder = Path(name).expanduser()
    return str(folder.resolve()) if folder.is_dir() else name


def embedder(name: str = DEFAULT_EMBEDDER) -> Embed:
    """Mean-pooled vectors of unit length. `name` is on Hugging Face, or is a folder."""
    model = _load(name)
    import numpy as np
    from tokenizers import Truncation

    def embed(texts: Sequence[str]) -> "Vectors":
        cut = Truncation(_EMBEDDED_TOKENS)
        encoded = (model.tokenizer.encode(_valid(t), truncation=cut, padding=None) for t in texts)
        means = np.stack([np.atleast_2d(model.run(each)).mean(axis=0) for each in encoded])
        return np.asarray(means / np.linalg.norm(means, axis=1, keepdims=True), np.float32)

    return embed


def entailer(name: str) -> Entail:
    """For a premise and a hypothesis: the probabilities of entailment, neutral and contradiction.

    They are empty for a pair that is longer than the model can read.
    """
    model = _load(name)
    import numpy as np

    named = model.config.get("id2label", {})
    labels = [str(named.get(str(at))).lower() for at in range(len(named))]
    if set(labels) != _RELATIONS:
        help = "its config.json must name the labels entailment, neutral and contradiction"
        raise InputError(f"{name} is no entailment model", help=help)

    def entail(premise: str, hypothesis: str) -> dict[str, float]:
        pair = (_valid(premise), _valid(hypothesis))
        encoding = model.tokenizer.encode(pair, truncation=None, padding=None)
        if len(encoding) > _PAIR_TOKENS:
            return {}
        logits = model.run(encoding)
        odds = np.exp(logits - logits.max())
        return dict(zip(labels, map(float, odds / odds.sum()), strict=True))

    return entail


def _valid(text: str) -> str:
    return text.encode(errors="replace").decode()


@cache
def _load(name: str) -> _Model:
    try:
        import onnxruntime  # type: ignore[import-untyped, unused-ignore]
        from tokenizers import Tokenizer

        folder = _folder(name)
    except ImportError as error:
        raise ExtraMissing from error
    if not (weights := _weights(folder)):
        help = "it needs model.onnx or onnx/model.onnx, tokenizer.json and config.json"
        raise InputError(f"{name} holds no ONNX model", help=help)
    options = onnxruntime.SessionOptions()
    options.add_session_config_entry("session.intra_op.allow_spinning", "0")
    options.log_severity_level = 4
    try:
        return _Model(
            onnxruntime.InferenceSession(weights, options, providers=["CPUExecutionProvider"]),
            Tokenizer.from_file(folder / "tokenizer.json").compile(),
            json.loads((folder / "config.json").read_bytes()),
        )
    except Exception as error:  # ONNX Runtime's errors have no narrower base
        raise InputError(f"cannot load {name}: {error}", help="download it again") from error


def _weights(folder: Path) -> Path | None:
    present = (folder / name for name in _WEIGHTS if (folder / name).exists())
    return next(present, None) if (folder / "tokenizer.json").exists() else None


def _folder(name: str) -> Path:
    from huggingface_hub import snapshot_download, try_to_load_from_cache
    from huggingface_hub.errors import HfHubHTTPError

    if (folder := Path(name).expanduser()).is_dir():
        return folder
    try:
        # Once the model is here, a search asks nobody.
        config = try_to_load_from_cache(name, "config.json")
        if isinstance(config, str) and _weights(Path(config).parent):
            return Path(config).parent
        wanted = [*_WEIGHTS, "tokenizer.json", "config.json"]
        return Path(snapshot_download(name, allow_patterns=wanted))
    except (OSError, ValueError, HfHubHTTPError) as error:
        raise InputError(
            f"`{name}` is no folder, and Hugging Face did not supply it: "
            + str(error).strip().partition("\n")[0],
            help="check the name and the connection, or name a folder",
        ) from error
