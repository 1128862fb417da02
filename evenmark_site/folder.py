"""The folder where the standalone site keeps its database and secret key."""

import os
import secrets
import tempfile
from contextlib import suppress
from pathlib import Path

from platformdirs import user_data_path

from evenmark.errors import InputError

KEY_FILE = "secret_key"


def data_folder(demo: bool) -> Path:
    """The user's data folder or $EVENMARK_DATA_DIR, made private to them if it is new."""
    chosen = os.environ.get("EVENMARK_DATA_DIR")
    folder = Path(chosen).expanduser().resolve() if chosen else user_data_path("evenmark")
    if demo:
        folder /= "demo"
    with suppress(OSError):
        folder.mkdir(mode=0o700, parents=True, exist_ok=True)
    if not (os.access(folder, os.W_OK | os.X_OK) and folder.is_dir()):
        raise InputError(f"{folder} is not a folder that you can write to. Set EVENMARK_DATA_DIR.")
    return folder


def kept_secret(path: Path) -> str:
    """The secret in this file, made at random the first time."""
    if not path.exists():
        # Linking a finished file lets processes that start together agree on one whole secret.
        with tempfile.NamedTemporaryFile("w", dir=path.parent) as draft:
            draft.write(secrets.token_urlsafe(50))
            draft.flush()
            with suppress(FileExistsError):
                path.hardlink_to(draft.name)
    return path.read_text().strip()
