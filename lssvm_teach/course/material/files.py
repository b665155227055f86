"""Writing files so that an interruption leaves the old one or the new, never half of either."""

import hashlib
import os
from pathlib import Path


def digest(content: bytes) -> str:
    """A fingerprint by which to tell later whether something has changed."""
    return hashlib.sha256(content).hexdigest()


def write_whole(path: Path, content: bytes) -> None:
    """Write a file in one step, making its folder if need be."""
    path.parent.mkdir(parents=True, exist_ok=True)
    draft = path.with_name(f".{path.name}.{os.getpid()}.part")
    try:
        draft.write_bytes(content)
        draft.replace(path)
    finally:
        draft.unlink(missing_ok=True)
