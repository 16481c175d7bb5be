"""An entry of the `scales` key: a score that is computed from a questionnaire's items."""

import re
from collections import Counter
from typing import Annotated, Literal, Self

from pydantic import AfterValidator, model_validator

from rocreport.common import limits
from rocreport.common.diagnostics import InvalidValueError
from rocreport.common.messages import format_list, quote_value, suggest_match
from rocreport.common.text import fold_text, format_number
from rocreport.config.fields import Keyword, Label, Number, OneOrMany, Range, Section, Text, ValueCode, define_key

ITEM_LIMIT_HINT = f"A scale can have at most {limits.MAX_SCALE_ITEM_COUNT:,} items."


def _expand_items(entries: tuple[str, ...]) -> tuple[str, ...]:
    names: list[str] = []
    for entry in entries:
        names += _expand_range(entry)
        if len(names) > limits.MAX_SCALE_ITEM_COUNT:
            raise InvalidValueError("the list has too many items.", ITEM_LIMIT_HINT)
    occurrence_counts = Counter(map(fold_text, names))
    if duplicate := next((name for name in names if occurrence_counts[fold_text(name)] > 1), None):
        raise InvalidValueError(f"the item {quote_value(duplicate)} is listed twice.", "List each item once.")
    return tuple(names)


def _expand_range(entry: str) -> list[str]:
    """Expand two names that differ only in one number or one letter. Any other `entry` is a single column name."""
    first, _, last = map(str.strip, entry.partition(".."))
    first_tokens, last_tokens = (re.findall(r"[0-9]{1,9}|.", name) for name in (first, last))
    indices = [index for index, (a, b) in enumerate(zip(first_tokens, last_tokens, strict=False)) if a != b]
    if len(first_tokens) != len(last_tokens) or len(indices) != 1:
        return [entry]
    index = indices[0]
    start, stop = first_tokens[index], last_tokens[index]
    if re.fullmatch(r"[0-9]+", start + stop):
        if int(stop) - int(start) > limits.MAX_SCALE_ITEM_COUNT:
            raise InvalidValueError(f"the range {quote_value(entry)} is too long.", ITEM_LIMIT_HINT)
        counters = [str(number).zfill(len(start)) for number in range(int(start), int(stop) + 1)]
    elif re.fullmatch(r"[a-z]{2}|[A-Z]{2}", start + stop):
        counters = list(map(chr, range(ord(start), ord(stop) + 1)))
    else:
        return [entry]
    if not counters:
        raise InvalidValueError(f"the range {quote_value(entry)} is descending.", f"Did you mean {last}..{first}?")
    return ["".join([*first_tokens[:index], counter, *first_tokens[index + 1 :]]) for counter in counters]


Items = Annotated[OneOrMany[Text], AfterValidator(_expand_items)]


class ScaleConfig(Section):
    items: Items = define_key("The items' columns. `Q1..Q9` or `Q1a..Q1i` stands for consecutively numbered headings.")
    name: Text | None = define_key(
        "The scale's name in a sentence, such as `the PHQ-9`. Default: the name of its test, or its column.", None
    )
    range: Range[Number] | None = define_key(
        "The lowest and highest possible score of one item. Required, unless `codes` is set.", None
    )
    codes: frozendict[Label, Number] = define_key(
        "The score of every possible answer or value label, as in `{Never: 0, Often: 1}`.", frozendict()
    )
    missing: OneOrMany[ValueCode] = define_key("Values that mean an item was not answered.", ())
    reverse: Items = define_key("The items that are reverse scored.", ())
    score: Keyword[Literal["sum", "mean"]] = define_key("How the items are combined.", "sum")
    min_answered: int | None = define_key(
        "The fewest answered items from which a score is prorated. Default: every item is required.", None, ge=1
    )

    @model_validator(mode="after")
    def _check_items(self) -> Self:
        if len(self.items) < 2:
            raise InvalidValueError(
                f"a scale needs at least 2 items, but `items` has {format_list(map(quote_value, self.items)) or 0}.",
                "List the columns, as in [sad, tired, tense]. A range such as Q1..Q9 needs two headings that differ "
                "only in one number or letter.",
            )
        for item in self.reverse:
            if fold_text(item) not in map(fold_text, self.items):
                raise InvalidValueError(
                    f"{quote_value(item)} is under `reverse` but not under `items`.{suggest_match(item, self.items)}",
                    "List a reverse-scored item under both.",
                )
        if self.required_item_count > len(self.items):
            raise InvalidValueError(
                f"`min_answered` is {self.min_answered}, but the scale has {len(self.items)} items.",
                "Write a number of items, not a percentage.",
            )
        return self

    @model_validator(mode="after")
    def _check_item_scores(self) -> Self:
        if not self.range and len(set(self.codes.values())) < 2:
            raise InvalidValueError(
                "the possible scores of an item are not declared.",
                "Add `range`, as in [0, 3], or list every answer under `codes`, as in {Never: 0, Often: 1}.",
            )
        low, high = self.item_range
        for answer, score in self.codes.items():
            if not low <= score <= high:
                raise InvalidValueError(
                    f"`codes` scores {quote_value(answer)} as {format_number(score)}, which is outside the `range` "
                    f"{format_number(low)} to {format_number(high)}.",
                    "Correct one of them. `range` applies to the scores that `codes` assigns.",
                )
        return self

    @property
    def item_range(self) -> tuple[float, float]:
        scores = self.range or self.codes.values()
        return min(scores), max(scores)

    @property
    def required_item_count(self) -> int:
        return self.min_answered or len(self.items)

    def is_reversed(self, item: str) -> bool:
        return fold_text(item) in map(fold_text, self.reverse)
