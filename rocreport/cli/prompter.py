"""Reading and parsing of answers, from command-line options or from the terminal."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass

from rocreport.cohort.labels import normalize_label
from rocreport.common.diagnostics import Diagnostic, InputError, InvalidValueError
from rocreport.common.messages import format_list, quote_value, suggest_match

MAX_LISTED_CHOICE_COUNT = 20

type AnswerParser[T] = Callable[[str], T]


@dataclass(frozen=True, kw_only=True)
class Prompter:
    is_interactive: bool

    def read_answer[T](self, question: str, parse_answer: AnswerParser[T], usage: str = "") -> T:
        """Prompt until the answer is valid. `usage` names the option that replaces the prompt in a script."""
        if not self.is_interactive:
            hint = f"Answer with {usage}, or run init in a terminal to be prompted."
            raise InputError(Diagnostic(code="missing-option", message=question, hint=hint))
        print(f"\n{question}")
        while True:
            try:
                return parse_answer(input("> ").strip())
            except InvalidValueError as error:
                print(error)
            except EOFError:
                message, hint = "The input ended before the last answer, so no file was written.", "Run init again."
                raise InputError(Diagnostic(code="missing-answer", message=message, hint=hint)) from None

    def read_confirmation(self, question: str) -> bool:
        aliases = {"y": "yes", "n": "no"}
        answer = self.read_answer(
            f"{question} Type yes or no.", lambda text: parse_choice(text, ("yes", "no"), aliases)
        )
        return answer == "yes"


def parse_option[T](option: str, text: str, parse_answer: AnswerParser[T]) -> T:
    try:
        return parse_answer(text)
    except InvalidValueError as error:
        diagnostic = Diagnostic(code="invalid-option", message=error.message, hint=error.hint, key_path=(option,))
        raise InputError(diagnostic) from None


def parse_choice(text: str, choices: Sequence[str], aliases: Mapping[str, str] = frozendict()) -> str:
    """`aliases` maps alternative names, such as column numbers or value codes, to choices."""
    choices_by_key = {**aliases, **{normalize_label(choice): choice for choice in choices}}
    choice = choices_by_key.get(normalize_label(text))
    if choice is None or choice not in choices:
        raise InvalidValueError(
            f"{quote_value(text)} is not among {format_choices(choices)}.",
            suggest_match(text, choices).lstrip() or "Use one of those values.",
        )
    return choice


def parse_choices(
    text: str, choices: Sequence[str], aliases: Mapping[str, str], is_optional: bool = False
) -> list[str]:
    """Parse a comma-separated list, unless `text` is a single choice that contains a comma."""
    if is_optional and not text:
        return []
    items = [text] if text.casefold() in map(str.casefold, choices) else text.split(",")
    return list(dict.fromkeys(parse_choice(item.strip().strip('"'), choices, aliases) for item in items))


def format_choices(choices: Sequence[str]) -> str:
    return format_list(map(quote_value, choices), MAX_LISTED_CHOICE_COUNT)
