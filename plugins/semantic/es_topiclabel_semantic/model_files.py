"""The files of a pretrained model, and its tokenizer under either line of the `tokenizers` package."""

from importlib.util import find_spec
from pathlib import Path
from typing import Any

from es_topiclabel.plugin import OptionError


def model_file(model: str, name: str) -> Path:
    """`model` is a folder, or a name on the Hugging Face hub."""
    if Path(model).is_dir():
        if not Path(model, name).is_file():
            raise OptionError(f"The model folder {model!r} has no {name}.")
        return Path(model, name)
    if find_spec("huggingface_hub") is None:
        raise OptionError(f"The model {model!r} is no folder. To download it, install es-topiclabel[minilm].")
    from huggingface_hub import hf_hub_download, try_to_load_from_cache

    # A download first asks the hub for a newer version, and waits long for one that does not answer.
    if isinstance(cached := try_to_load_from_cache(model, name), str):
        return Path(cached)
    try:
        return Path(hf_hub_download(model, name))
    except Exception as error:
        raise OptionError(f"Cannot get {name} of the model {model!r} ({type(error).__name__}).") from error


def load_tokenizer(path: Path, **settings: Any) -> Any:
    """The two lines of `tokenizers` share the file format but not their setters, so `settings` change the JSON."""
    import msgspec
    from tokenizers import Tokenizer

    # The vocabulary, which is nearly all of the file, passes through unparsed.
    parts = msgspec.json.decode(path.read_bytes(), type=dict[str, msgspec.Raw])
    tokenizer: Any = Tokenizer.from_str(msgspec.json.encode(parts | {"padding": None} | settings).decode())
    # From 1.0 on, only a compiled tokenizer encodes.
    return tokenizer.compile() if hasattr(tokenizer, "compile") else tokenizer


def truncation(max_tokens: int) -> dict[str, Any]:
    return {"max_length": max_tokens, "direction": "Right", "strategy": "LongestFirst", "stride": 0}
