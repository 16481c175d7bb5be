"""SHA-256 checksums in hexadecimal."""

import hashlib
from pathlib import Path


def compute_checksum(content: bytes) -> str:
    return hashlib.sha256(content).hexdigest()


def compute_file_checksum(path: Path) -> str:
    with path.open("rb") as file:
        return hashlib.file_digest(file, "sha256").hexdigest()
