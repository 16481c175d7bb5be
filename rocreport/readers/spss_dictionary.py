"""What an SPSS file's dictionary says and pyreadstat does not report: the weight variable and the code page."""

import re
import struct
from dataclasses import dataclass
from pathlib import Path

HEADER_SIZE = 176
LAYOUT_CODE_OFFSET, WEIGHT_INDEX_OFFSET = 64, 76
VARIABLE, VALUE_LABELS, LABELED_VARIABLES, DOCUMENT, EXTENSION = 2, 3, 4, 6, 7
MACHINE_INFO, LONG_NAMES = 3, 13
DOCUMENT_LINE_SIZE = 80

PORTABLE_SAMPLE_SIZE = 2048
# The variable count, the precision and the weight record, whose numbers are in base 30.
PORTABLE_WEIGHT_PATTERN = re.compile(r"4[0-9A-T]+/(?:5[0-9A-T]+/)?6([0-9A-T]+)/(.+)")


@dataclass(frozen=True, kw_only=True)
class SpssDictionary:
    weight_name: bytes | None
    code_page: int | None


def read_sav_dictionary(path: Path) -> SpssDictionary:
    """Raises struct.error for a truncated dictionary."""
    with path.open("rb") as file:
        header = file.read(HEADER_SIZE)
        byte_order = "<" if struct.unpack_from("<i", header, LAYOUT_CODE_OFFSET)[0] in (2, 3) else ">"

        def read_integers(count: int) -> tuple[int, ...]:
            return struct.unpack(f"{byte_order}{count}i", file.read(4 * count))

        short_names, extensions = [], {}  # a long text variable has one name for each 8 bytes
        while (record_type := read_integers(1)[0]) in (VARIABLE, VALUE_LABELS, LABELED_VARIABLES, DOCUMENT, EXTENSION):
            if record_type == VARIABLE:
                _, has_label, missing_value_count, _, _ = read_integers(5)
                short_names.append(file.read(8).rstrip())
                label_size = (read_integers(1)[0] + 3) // 4 * 4 if has_label else 0
                file.read(label_size + 8 * abs(missing_value_count))
            elif record_type == VALUE_LABELS:
                for _ in range(read_integers(1)[0]):
                    (label_size,) = struct.unpack("8xB", file.read(9))
                    file.read(label_size // 8 * 8 + 7)
            elif record_type == EXTENSION:
                subtype, item_size, item_count = read_integers(3)
                extensions[subtype] = file.read(item_size * item_count)
            else:
                file.read(read_integers(1)[0] * (DOCUMENT_LINE_SIZE if record_type == DOCUMENT else 4))
    (weight_index,) = struct.unpack_from(f"{byte_order}i", header, WEIGHT_INDEX_OFFSET)
    long_names = dict(pair.partition(b"=")[::2] for pair in extensions.get(LONG_NAMES, b"").split(b"\t"))
    short_name = short_names[weight_index - 1] if 0 < weight_index <= len(short_names) else None
    machine_info = extensions.get(MACHINE_INFO)
    return SpssDictionary(
        weight_name=short_name and long_names.get(short_name, short_name),
        code_page=struct.unpack(f"{byte_order}8i", machine_info)[-1] if machine_info else None,
    )


def read_por_weight_name(path: Path) -> str | None:
    with path.open("rb") as file:
        text = "".join(
            line.ljust(80) for line in file.read(PORTABLE_SAMPLE_SIZE).decode("ascii", "replace").splitlines()
        )
    match = PORTABLE_WEIGHT_PATTERN.search(text)
    return match[2][: int(match[1], 30)] if match else None
