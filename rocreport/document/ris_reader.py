"""Conversion of RIS records to CSL items."""

import re
import unicodedata
from collections import Counter, defaultdict
from collections.abc import Mapping, Sequence

import rispy

from rocreport.common.diagnostics import InvalidValueError
from rocreport.common.records import JsonValue
from rocreport.document.rich_text import strip_tags

type Record = Mapping[str, str | list[str]]

KINDS = frozendict(
    JOUR="article-journal",
    EJOUR="article-journal",
    INPR="article-journal",
    BOOK="book",
    EBOOK="book",
    EDBOOK="book",
    CHAP="chapter",
    ECHAP="chapter",
    CONF="paper-conference",
    CPAPER="paper-conference",
    THES="thesis",
    RPRT="report",
    ELEC="webpage",
    WEB="webpage",
    BLOG="post-weblog",
    NEWS="article-newspaper",
    MGZN="article-magazine",
    COMP="software",
    DATA="dataset",
)
# The tags that can hold each CSL variable, in order of precedence.
TEXT_TAGS = frozendict(
    {
        "id": ("ID",),
        "title": ("TI", "T1"),
        "container-title": ("T2", "JF", "JO", "JA", "BT"),
        "container-title-short": ("J2", "JA", "JO"),
        "volume": ("VL",),
        "issue": ("IS",),
        "publisher": ("PB",),
        "publisher-place": ("CY",),
        "accessed": ("Y2",),
        "DOI": ("DO",),
        "URL": ("UR",),
    }
)
TAG_MAPPING = {tag: tag for tag in (*rispy.TAG_KEY_MAPPING, "BT", "ED")}


def parse_ris(source: str) -> list[dict[str, JsonValue]]:
    text = "\n".join(line.strip() for line in source.splitlines() if line.strip())
    records = rispy.loads(text, mapping=TAG_MAPPING, list_tags=[*rispy.LIST_TYPE_TAGS, "ED"], skip_unknown_tags=True)
    # rispy omits or merges a record that has no end tag.
    if len(records) != len(re.findall(r"(?m)^TY  -", text)):
        raise InvalidValueError("a RIS record does not end with the line `ER  -`.", "Export the file again.")
    items = list(map(_build_item, records))
    keys = _generate_keys(records)
    key_counts = Counter(keys)
    for item, key in zip(items, keys, strict=True):
        if key_counts[key] == 1 or not item["id"]:
            item["citation-key"] = key
    return items


def _get_text(record: Record, *tags: str) -> str:
    value = next((record[tag] for tag in tags if record.get(tag)), "")
    return value if isinstance(value, str) else value[0]


def _get_year(record: Record) -> str:
    return "".join(re.findall(r"\d{4}", _get_text(record, "PY", "Y1", "DA"))[:1])


def _build_item(record: Record) -> dict[str, JsonValue]:
    kind = KINDS.get(_get_text(record, "TY"), "document")
    is_book, has_container = kind == "book", kind not in ("book", "report", "thesis", "software", "dataset")
    item: dict[str, JsonValue] = {variable: _get_text(record, *tags) or None for variable, tags in TEXT_TAGS.items()}
    author_tags, editor_tags = ["AU", "A1"], ["ED", "A3" if is_book else "A2"]
    if record["TY"] == "EDBOOK":
        author_tags, editor_tags = [], [*author_tags, "ED"]
    for role, tags in (("author", author_tags), ("editor", editor_tags), ("translator", ["A4"])):
        item[role] = [_parse_name(name) for tag in tags for name in record.get(tag, ()) if name]
    year, date = _get_year(record), _get_text(record, "DA", "Y1", "PY")
    item["issued"] = date if year in date else f"{date} {year}"  # EndNote's DA has no year
    item["version" if kind in ("software", "dataset") else "edition"] = _get_text(record, "ET")
    item["status"] = "in press" if record["TY"] == "INPR" else ""
    item["genre"] = _get_text(record, "M3") if kind == "thesis" else ""
    if has_container:
        item["page"] = "-".join(dict.fromkeys(filter(None, (_get_text(record, "SP"), _get_text(record, "EP")))))
    else:  # T2 is then a series, and SP a page count
        item["container-title"] = None
    return item | {"type": kind}


def _parse_name(name: str) -> JsonValue:
    """A name is `family, given, suffix`. A group has no comma, or only a final one."""
    return dict(zip(("family", "given", "suffix"), (part.strip() for part in name.split(",", 2)), strict=False))


def _generate_keys(records: Sequence[Record]) -> list[str]:
    """Join the surname, the year and the fewest title words that make a key unique, whatever the order of records."""
    word_lists = [
        (
            "".join(_list_words(_get_text(record, "AU", "A1", "ED", "A2", "A3").split(",")[0])) + _get_year(record),
            *_list_words(strip_tags(_get_text(record, "TI", "T1"))),
        )
        for record in records
    ]
    lists_by_prefix = defaultdict(set)
    for words in word_lists:
        for count in range(1, len(words) + 1):
            lists_by_prefix[words[:count]].add(words)
    keys = []
    for words in word_lists:
        prefixes = (words[:count] for count in range(1 if words[0] else 2, len(words)))
        keys.append("".join(next((prefix for prefix in prefixes if len(lists_by_prefix[prefix]) == 1), words)))
    return keys


def _list_words(text: str) -> list[str]:
    """Return the words in lower case, without diacritics."""
    letters = (letter for letter in unicodedata.normalize("NFKD", text.casefold()) if not unicodedata.combining(letter))
    return re.findall(r"\w+", "".join(letters))
