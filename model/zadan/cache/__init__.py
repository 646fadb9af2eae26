"""Results that are dear to make and are kept between runs. Losing one only costs time.

An entry is named by a digest of all that it depends on, and starts with a digest of itself. So a
stale entry is never asked for, and a damaged one is never handed out.
"""

import hashlib
import os
import re
from contextlib import suppress
from pathlib import Path

from zadan.cache.digests import modules_of, source_digest, value_digest
from zadan.errors import InputError
from zadan.output import open_output

ENTRIES_KEPT = 48  # of each kind
_SEAL_BYTES = hashlib.sha256().digest_size


def key_of(*inputs: object) -> str:
    """For a result that depends on these, and on any of zadan's source or spec."""
    rules = [
        {name: value for name, value in vars(module).items() if not name.startswith("__")}
        for module in modules_of("zadan.rules")
    ]
    return value_digest(source_digest(), rules, *inputs)


def load(kind: str, key: str) -> bytes | None:
    """What `store` was given, or None."""
    with suppress(OSError):
        entry = home() / kind / key
        sealed = entry.read_bytes()
        if sealed[:_SEAL_BYTES] == _seal(key, content := sealed[_SEAL_BYTES:]):
            with suppress(OSError):
                os.utime(entry)
            return content
    return None


def store(kind: str, key: str, content: bytes, kept: int = ENTRIES_KEPT) -> None:
    """Never fails. Only the entries of this kind that were last used are kept."""
    with suppress(OSError, InputError):
        folder = home() / kind
        with open_output(folder / key) as file:
            file.buffer.write(_seal(key, content) + content)
        ours = [entry for entry in folder.iterdir() if re.fullmatch("[0-9a-f]{64}", entry.name)]
        for entry in sorted(ours, key=lambda entry: -entry.stat().st_mtime)[kept:]:
            entry.unlink()


def home() -> Path:
    if chosen := os.environ.get("ZADAN_CACHE_DIR"):
        return Path(chosen).absolute()
    try:
        from platformdirs import user_cache_path

        folder = user_cache_path("zadan", appauthor=False)
    except (ImportError, RuntimeError) as error:
        raise OSError("there is no folder for the cache") from error
    if not folder.is_absolute():
        raise OSError("there is no home folder")
    return folder


def _seal(key: str, content: bytes) -> bytes:
    return hashlib.sha256(key.encode() + content).digest()
