"""The prompts of `rocreport init`. An option replaces its prompt; no positive value or direction is inferred."""

import re
from argparse import Namespace
from collections.abc import Sequence
from dataclasses import dataclass
from functools import partial

from rocreport.cli.prompter import Prompter, format_choices, parse_choice, parse_choices, parse_option
from rocreport.cohort.control_inference import can_infer_controls
from rocreport.cohort.labels import normalize_label, normalize_labels
from rocreport.cohort.profile import ColumnProfile
from rocreport.common.diagnostics import InvalidValueError
from rocreport.common.messages import format_list, quote_value
from rocreport.config.parsers import parse_number

DIRECTIONS = ("higher", "lower")
DIAGNOSIS_MEANINGS = frozendict(
    positive="the condition is present",
    negative="it is absent",
    inconclusive="no diagnosis was reached",
    exclude="the person is in a diagnostic group to leave out, such as borderline",
)
DESIGNS_BY_ANSWER = frozendict(yes="cohort", y="cohort", no="case-control", n="case-control")
DESIGN_QUESTION = (
    "Is this a cohort study: were people included before anyone knew whether they had the condition?\n"
    "Type yes, or no if those with and without it were recruited separately. Press Enter to leave it open."
)
COUNT_COLUMN_NAME = re.compile(r"n|counts?|freq\w*", re.IGNORECASE)
NON_SCORE_MEANINGS = frozendict(
    below_limit="a result below the measuring limit, such as a concentration that was not detected",
    above_limit="a result above the measuring limit, such as the Ct of a sample without amplification",
    inconclusive="the test was done and failed",
    missing="the test was not done, or its result was lost",
)
MAX_PROMPTED_VALUE_COUNT = 7  # with more non-score values, the config is quicker to edit than to prompt for

type SectionValues = dict[str, str | list[str]]


@dataclass(frozen=True, kw_only=True)
class ConfigAnswers:
    """The values of the config sections with the same names."""

    data: SectionValues
    reference: SectionValues
    tests: tuple[SectionValues, ...]
    design: SectionValues


@dataclass(frozen=True, kw_only=True)
class ConfigPrompter(Prompter):
    columns: Sequence[ColumnProfile]
    options: Namespace

    def read_answers(self) -> ConfigAnswers:
        reference_column = self._read_reference_column()
        reference = self._read_reference_section(reference_column) if reference_column else {}
        selections = self._read_test_columns(reference_column)
        test_columns = [column for column, _ in selections]
        for key in ("cutoff", "levels"):
            for entry in getattr(self.options, key):
                parse_option(f"--{key}", entry, partial(_check_test_prefix, test_columns=test_columns))
        tests = tuple(self._read_test_section(column, direction) for column, direction in selections)
        data = self._read_data_section(reference_column, test_columns)
        return ConfigAnswers(data=data, reference=reference, tests=tests, design=self._read_design_section())

    def _read_design_section(self) -> SectionValues:
        if self.options.design is not None:
            return {"type": parse_option("--design", self.options.design, _parse_design)}
        if not self.is_interactive:
            return {}
        return self.read_answer(DESIGN_QUESTION, lambda text: {"type": _parse_design(text)} if text else {})

    def _read_reference_column(self) -> ColumnProfile | None:
        if self.options.case_count and self.options.control_count:
            return None
        if self.options.reference is not None:
            return parse_option("--reference", self.options.reference, self._parse_column)
        return self.read_answer("Which column holds the trusted diagnosis?", self._parse_column, "--reference COLUMN")

    def _read_reference_section(self, column: ColumnProfile) -> SectionValues:
        section: SectionValues = {"column": column.name}
        unassigned_values = self._exclude_missing_codes(column.values)
        for key in DIAGNOSIS_MEANINGS:
            values = self._infer_controls(column, section, unassigned_values) if key == "negative" else []
            if values := values or self._read_diagnosis_values(key, column, unassigned_values):
                section[key] = values
                unassigned_values = [value for value in unassigned_values if value not in values]
        if self.is_interactive and unassigned_values:
            section["missing"] = unassigned_values
        return section

    def _infer_controls(self, column: ColumnProfile, section: SectionValues, other_values: list[str]) -> list[str]:
        """Return the only other value if a build would infer it, or [""] if the user says that controls are blank."""
        if self.options.negative:
            return []
        options = normalize_labels([*self.options.inconclusive, *self.options.exclude])
        other_values = [value for value in other_values if normalize_label(value) not in options]
        candidates = [
            value
            for value in other_values
            if can_infer_controls(value, section["positive"], column.row_counts[value], column.blank_row_count)
        ]
        if candidates:
            return candidates if len(other_values) == 1 else []
        question = (
            f"{quote_value(column.name)} is blank in {column.blank_row_count:,} of the rows. "
            "Does a blank mean that the condition is absent?"
        )
        return [""] if self.is_interactive and column.blank_row_count and self.read_confirmation(question) else []

    def _read_diagnosis_values(self, key: str, column: ColumnProfile, unassigned_values: list[str]) -> list[str]:
        if option_values := getattr(self.options, key):
            parse_value = partial(parse_choice, choices=column.values, aliases=column.value_labels)
            return [parse_option(f"--{key}", value, parse_value) for value in option_values]
        if key != "positive" and not (self.is_interactive and unassigned_values):
            return []
        question = (
            f"Its {'values' if key == 'positive' else 'other values'} are {format_choices(unassigned_values)}. "
            f"Which of them mean that {DIAGNOSIS_MEANINGS[key]}?"
        )
        if key == "exclude":
            question += " Press Enter if none does: the rest count as missing."
        elif key != "positive":
            question += " Press Enter if none does."
        parse_values = partial(
            parse_choices, choices=unassigned_values, aliases=column.value_labels, is_optional=key != "positive"
        )
        return self.read_answer(question, parse_values, f"--{key} VALUE")

    def _read_test_columns(self, reference_column: ColumnProfile | None) -> list[tuple[ColumnProfile, str]]:
        """Return each test's column with its direction, which is "" if no option states it."""
        if self.options.test:
            entries = (entry.rpartition("=") if "=" in entry else (entry, "", "") for entry in self.options.test)
            return [(parse_option("--test", name, self._parse_column), direction) for name, _, direction in entries]
        columns = self.read_answer(
            "Which column holds the test's scores? For several tests, separate them with commas, the main one first.",
            partial(self._parse_test_columns, reference_column=reference_column),
            "--test COLUMN=higher (or =lower)",
        )
        return [(column, "") for column in columns]

    def _read_test_section(self, column: ColumnProfile, direction_option: str) -> SectionValues:
        levels = self._read_levels(column)
        section: SectionValues = {
            "column": column.name,
            "levels": levels,
            **self._read_non_score_values(column, levels),
        }
        if column.kind == "percentages":
            section["unit"] = "%"
        section["direction"] = direction = self._read_direction(column, direction_option, levels)
        section["cutoffs"] = self._read_cutoffs(column, direction, levels)
        return section

    def _read_levels(self, column: ColumnProfile) -> list[str]:
        if option_values := _select_option_values(self.options.levels, column):
            return [level.strip() for level in option_values[-1].split(",")]
        if not (self.is_interactive and column.kind == "text"):
            return []
        question = (
            f"{quote_value(column.name)} holds {format_choices(column.values)}. "
            "Type the grades in rising order, separated by commas."
        )
        return self.read_answer(question, partial(parse_choices, choices=column.values, aliases=column.value_labels))

    def _read_non_score_values(self, column: ColumnProfile, levels: list[str]) -> dict[str, list[str]]:
        """Classify each value that may not be a score. Return `range` and the keys of NON_SCORE_MEANINGS."""
        values = [value for value in column.values if value not in levels] if levels else column.unexpected_values
        if not self.is_interactive or len(values) > MAX_PROMPTED_VALUE_COUNT:
            return {}
        values_by_key: dict[str, list[str]] = {}
        for value in self._exclude_missing_codes(values):
            meanings = {
                key: text for key, text in NON_SCORE_MEANINGS.items() if not (levels and key.endswith("_limit"))
            }
            if value in column.suspected_codes:
                meanings["score"] = "a real score"
            question = f"{quote_value(column.name)} holds {quote_value(value)}. What is that? Type one of these:"
            question += "".join(f"\n  {key:<14}{text}" for key, text in meanings.items())
            aliases = {key.removesuffix("_limit"): key for key in meanings}
            key = self.read_answer(question, partial(parse_choice, choices=list(meanings), aliases=aliases))
            values_by_key.setdefault(key, []).append(value)
        if values_by_key.pop("score", None):
            question = "What are its lowest and highest possible scores, separated by a space?"
            values_by_key["range"] = self.read_answer(question, _parse_range)
        return values_by_key

    def _read_direction(self, column: ColumnProfile, direction_option: str, levels: list[str]) -> str:
        parse_direction = partial(parse_choice, choices=DIRECTIONS)
        if direction_option:
            return parse_option("--test", direction_option, parse_direction)
        question = f"Do higher or lower scores on {quote_value(column.name)} point to the condition?"
        if column.kind == "yes/no":
            question += f" ({quote_value(column.values[-1])} counts as the higher.)"
        elif column.value_labels and not levels:
            question += (
                f" Its codes are {format_list(f'{code} = {label}' for code, label in column.value_labels.items())}."
            )
        return self.read_answer(question, parse_direction, f"--test {column.name}=higher (or =lower)")

    def _read_cutoffs(self, column: ColumnProfile, direction: str, levels: list[str]) -> list[str]:
        cutoffs = _select_option_values(self.options.cutoff, column)
        if cutoffs or not self.is_interactive or column.kind == "yes/no":
            return cutoffs
        relation = "at or above" if direction == "higher" else "at or below"
        question = (
            "Was a cutoff fixed before you saw these data? "
            f"Type it (scores {relation} it count as positive), or press Enter."
        )
        return self.read_answer(question, lambda text: [_parse_cutoff(text, column, levels)] if text else [])

    def _read_data_section(
        self, reference_column: ColumnProfile | None, test_columns: Sequence[ColumnProfile]
    ) -> SectionValues:
        section: SectionValues = {"missing": self.options.missing} if self.options.missing else {}
        for key in ("id", "count", "case_count", "control_count"):
            if name := getattr(self.options, key):
                section[key] = parse_option(f"--{key.replace('_', '-')}", name, self._parse_column).name
        if not self.is_interactive or reference_column is None or "count" in section:
            return section
        for column in self.columns:
            is_candidate = COUNT_COLUMN_NAME.fullmatch(column.name) and column not in (reference_column, *test_columns)
            question = f"Does {quote_value(column.name)} say how many people each row stands for?"
            if is_candidate and self.read_confirmation(question):
                return section | {"count": column.name}
        return section

    def _exclude_missing_codes(self, values: Sequence[str]) -> list[str]:
        missing_codes = normalize_labels(self.options.missing)
        return [value for value in values if normalize_label(value) not in missing_codes]

    def _parse_column(self, text: str) -> ColumnProfile:
        """Parse a column's name, or its number in the printed list."""
        names = [column.name for column in self.columns]
        names_by_number = {str(number): name for number, name in enumerate(names, 1)}
        return self.columns[names.index(parse_choice(text, names, names_by_number))]

    def _parse_test_columns(self, text: str, reference_column: ColumnProfile | None) -> list[ColumnProfile]:
        is_single_name = normalize_label(text) in normalize_labels(column.name for column in self.columns)
        names = [text] if is_single_name else dict.fromkeys(map(str.strip, text.split(",")))
        columns = [self._parse_column(name) for name in names]
        if reference_column and reference_column in columns:
            raise InvalidValueError(
                f"{quote_value(reference_column.name)} is the diagnosis column.", "Name the column with the scores."
            )
        return columns


def _select_option_values(entries: Sequence[str], column: ColumnProfile) -> list[str]:
    """Return the VALUE of each COLUMN=VALUE entry that names `column`."""
    split_entries = (entry.rpartition("=") for entry in entries)
    return [value for name, _, value in split_entries if normalize_label(name) == normalize_label(column.name)]


def _check_test_prefix(entry: str, test_columns: Sequence[ColumnProfile]) -> None:
    if not any(_select_option_values([entry], column) for column in test_columns):
        raise InvalidValueError(
            f"{quote_value(entry)} does not start with a test's column.", f"Write {test_columns[0].name}=VALUE."
        )


def _parse_design(text: str) -> str:
    return parse_choice(text, ("cohort", "case-control"), DESIGNS_BY_ANSWER)


def _parse_cutoff(text: str, column: ColumnProfile, levels: Sequence[str]) -> str:
    if levels:
        return parse_choice(text, levels)
    if normalize_label(text) not in normalize_labels(column.value_labels.values()):
        parse_number(text)  # validates only: the config retains the text
    return text


def _parse_range(text: str) -> list[str]:
    if len(bounds := text.split()) != 2 or parse_number(bounds[0]) >= parse_number(bounds[1]):
        raise InvalidValueError(
            f"{quote_value(text)} is not a range.", "Type two numbers, the lower first, as in 0 100."
        )
    return bounds
