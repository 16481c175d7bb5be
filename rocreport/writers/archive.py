"""Reproducible zip files: their bytes depend only on the names and content of the members."""

import io
import zipfile
from collections.abc import Mapping

COMPRESSED_SUFFIXES = (".png", ".docx", ".xlsx", ".pdf")


def create_zip(files: Mapping[str, bytes]) -> bytes:
    buffer = io.BytesIO()
    with zipfile.ZipFile(buffer, "w") as archive:
        for name, content in files.items():
            member = zipfile.ZipInfo(name)
            member.external_attr = 0o644 << 16
            compression = zipfile.ZIP_STORED if name.endswith(COMPRESSED_SUFFIXES) else zipfile.ZIP_DEFLATED
            archive.writestr(member, content, compression, compresslevel=3)
    return buffer.getvalue()
