"""The formatting tags that CSL allows in a title, converted to safe markup, and the capitalization of titles."""

import re
from collections.abc import Callable, Iterator

from markupsafe import Markup, escape

FORMATTING_TAG = re.compile(r"<(?P<closing>/?)(?P<name>i|b|sub|sup|span)(?P<attributes> [^<>]*)?>", re.IGNORECASE)
MARKUP_TAGS = ("sub", "sup", "b", "i")
# Any other capitalized word after a colon could be a proper noun.
COMMON_SUBTITLE_WORDS = frozenset(
    """a accuracy agreement an analysis application are assessment association associations can clinical comparison
    cross data development diagnostic do does evaluation evidence explanation factor findings from guidelines how
    implications individual insights is lessons meta methods new overview performance population prospective protocol
    psychometric randomised randomized recommendations reliability report results retrospective review role study
    systematic the theory update updated use validation validity what when which why""".split()  # noqa: SIM905
)


def strip_tags(source: str) -> str:
    return FORMATTING_TAG.sub("", source)


def render_rich_text(source: str, convert_case: Callable[[str], str] = str, is_italic: bool = False) -> Markup:
    """Escape everything but the formatting tags. `convert_case` must preserve the length of its argument."""
    converted_text, offset, markup = convert_case(strip_tags(source)), 0, Markup()
    for text, open_tags in _iter_runs(source):
        is_case_protected = "nocase" in open_tags or "i" in open_tags  # italics mark species and genes
        run = escape(text if is_case_protected else converted_text[offset : offset + len(text)])
        offset += len(text)
        # Italics inside italics are set in roman type.
        applied_tags = set(open_tags) - {"i"} | ({"i"} if (open_tags.count("i") + is_italic) % 2 else set())
        for tag in MARKUP_TAGS:
            if tag in applied_tags:
                run = Markup("<{0}>{1}</{0}>").format(tag, run)
        markup += run
    return Markup(markup.replace(Markup("</i><i>"), ""))


def capitalize_subtitle(title: str) -> str:
    """Capitalize the first word after a colon, unless it is a symbol such as p53, mRNA or t."""
    return re.sub(r"(?<=: )(?:a|[a-z]{2,})\b", lambda word: word[0].capitalize(), title)


def lowercase_subtitle(title: str) -> str:
    """Lowercase a common word after a colon, unless the next word has a capital, as in title case or a name."""
    return re.sub(
        r"(?<=: )(?:A(?= [A-Z]{2})|[A-Z][a-z]*(?=,?[ -](?!(?:of|and|for|from|in|the) [A-Z][a-z])[a-z\d]))",
        lambda word: word[0].lower() if word[0].lower() in COMMON_SUBTITLE_WORDS else word[0],
        title,
    )


def _iter_runs(source: str) -> Iterator[tuple[str, tuple[str, ...]]]:
    """Yield each text between tags, with the names of the tags that are open."""
    open_tags: list[str] = []
    start = 0
    for tag in FORMATTING_TAG.finditer(source):
        if text := source[start : tag.start()]:
            yield text, tuple(open_tags)
        start = tag.end()
        if tag["closing"]:
            del open_tags[-1:]
        else:
            open_tags.append("nocase" if "nocase" in (tag["attributes"] or "").lower() else tag["name"].lower())
    if text := source[start:]:
        yield text, tuple(open_tags)
