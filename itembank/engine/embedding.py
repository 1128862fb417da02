"""Sentence embeddings of English items on ONNX Runtime, where the extra and the model are present.

Only `python -m itembank.engine.embedding` uses the network: it fetches the model.
"""

import os
import re
import sys
from collections.abc import Callable
from functools import cache
from importlib.util import find_spec
from pathlib import Path

import numpy as np

from evenmark.errors import InputError
from evenmark.wording import gettext_noop
from itembank.engine.japanese import JAPANESE

MODEL = "Xenova/all-MiniLM-L6-v2"
FILES = ("tokenizer.json", "onnx/model_quantized.onnx")
FOLDER_VARIABLE = "EVENMARK_MODEL_DIR"
PACKAGES = ("huggingface_hub", "onnxruntime", "tokenizers")
DIMENSIONS, MOST_TOKENS, MOST_CHARACTERS = 384, 128, 2000
LATIN = re.compile("[A-Za-z]")
HOW_TO_INSTALL = gettext_noop(
    "Install evenmark[semantic] and run: python -m itembank.engine.embedding"
)


def model_files() -> tuple[Path, ...] | None:
    """Those in the chosen folder, or else in Hugging Face's cache; None if anything is missing."""
    if not all(map(find_spec, PACKAGES)):
        return None
    if folder := os.environ.get(FOLDER_VARIABLE):
        files = [Path(folder, name) for name in FILES]
    else:
        from huggingface_hub import try_to_load_from_cache

        cached = (try_to_load_from_cache(MODEL, name) for name in FILES)
        files = [Path(file) for file in cached if isinstance(file, str)]
    return tuple(files) if sum(file.is_file() for file in files) == len(FILES) else None


def is_english(text: str) -> bool:
    """The model knows no Japanese. A Japanese character says about as much as four letters."""
    return len(LATIN.findall(text)) > 4 * len(JAPANESE.findall(text))


@cache
def embedder(files: tuple[Path, ...]) -> Callable[[str], bytes]:
    """A function from a text to its direction, as signed bytes. Threads may share it."""
    os.environ.setdefault("ORT_DISABLE_TELEMETRY", "1")
    import onnxruntime
    from tokenizers import Tokenizer

    settings = onnxruntime.SessionOptions()
    settings.intra_op_num_threads = 1
    try:
        tokenizer = Tokenizer.from_file(files[0]).compile()
        session = onnxruntime.InferenceSession(files[1], settings, ["CPUExecutionProvider"])
    except Exception as error:  # Neither library has a narrower class.
        raise InputError(
            f"The embedding model in {files[0].parent} is damaged. Delete it and fetch it again."
        ) from error

    def embed(text: str) -> bytes:
        # One text at a time: the model quantises over a batch, so its companions would change it.
        tokens = list(tokenizer.encode(text[-MOST_CHARACTERS:], padding=None, truncation=None).ids)
        ids = np.array([tokens[:1] + tokens[1:][1 - MOST_TOKENS :]], np.int64)
        inputs = {"input_ids": ids, "attention_mask": ids * 0 + 1, "token_type_ids": ids * 0}
        mean = session.run(None, inputs)[0][0].mean(axis=0)
        return bytes(np.round(127 * mean / np.abs(mean).max()).astype(np.int8).tobytes())

    return embed


def fetch() -> str:
    """Download the model unless it is present, and say how that went."""
    if model_files():
        return "The embedding model is ready."
    without = "Item banks will be organised by their wording alone."
    if not all(map(find_spec, PACKAGES)):
        return f"The extra “semantic” is not installed. {without} {HOW_TO_INSTALL}"
    from huggingface_hub import hf_hub_download

    try:
        for name in FILES:
            hf_hub_download(MODEL, name, local_dir=os.environ.get(FOLDER_VARIABLE) or None)
    except Exception as error:  # Its HTTP client's errors share no class with its own.
        return (
            f"{MODEL} could not be fetched ({type(error).__name__}). {without} "
            "To try again, run: python -m itembank.engine.embedding"
        )
    return f"Fetched the embedding model, {MODEL}."


if __name__ == "__main__":
    print(fetch(), file=sys.stderr)
