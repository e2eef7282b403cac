"""The exception for user-facing errors, with location, cause and remedy."""

from collections.abc import Iterable
from functools import partial
from pathlib import Path
lazy from difflib import get_close_matches

_MAX_EXCERPT_LENGTH = 120


class InputError(Exception):
    """An error in a file, an argument or the environment that the user can fix.

    Args:
        cause: What is wrong, naming the parameter and its value.
        remedy: How to fix it.
        code: A stable kebab-case identifier of the kind of error, such as `file-not-found`.
        path: The file that contains the error.
        line: The 1-based line number.
        text: The source line, shown as an excerpt.
        column: The 1-based column in `text`, marked with a caret.
    """

    def __init__(
        self,
        cause: str,
        remedy: str = "",
        *,
        code: str,
        path: str | Path | None = None,
        line: int | None = None,
        text: str | None = None,
        column: int | None = None,
    ) -> None:
        super().__init__(cause)
        self.cause, self.remedy, self.code = cause, remedy, code
        self.path, self.line, self.text, self.column = path, line, text, column

    def __reduce__(self) -> tuple[object, ...]:
        """Support pickling, by which workers return errors, despite keyword-only arguments."""
        return partial(type(self), code=self.code), self.args, vars(self)

    def __str__(self) -> str:
        location = ":".join(str(part) for part in (self.path, self.line) if part is not None)
        lines = [f"{location}: {self.cause}" if location else self.cause]
        if self.text:
            start = max(0, (self.column or 0) - _MAX_EXCERPT_LENGTH * 3 // 4)
            excerpt = self.text[start : start + _MAX_EXCERPT_LENGTH]
            printable = "".join(c if c.isprintable() else " " for c in excerpt).rstrip()
            lines.append(
                f"    {printable}{' …' if len(self.text) > start + _MAX_EXCERPT_LENGTH else ''}"
            )
            if self.column:
                lines.append(" " * (3 + self.column - start) + "^")
        if self.remedy:
            lines.append(self.remedy)
        return "\n".join(lines)


def suggest(name: str, known: Iterable[str]) -> str:
    """Return "Did you mean …?" if `name` is similar to a name in `known`, else an empty string."""
    by_lower_case = {candidate.lower(): candidate for candidate in sorted(known)}
    matches = get_close_matches(name.lower(), by_lower_case, n=1)
    return f"Did you mean {by_lower_case[matches[0]]}?" if matches else ""
