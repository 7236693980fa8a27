"""The user's own words for a table or a figure, and their choice of its shape."""

import re
from collections.abc import Sequence
from dataclasses import dataclass

from numeric.core.errors import InputError, quoted
from proofs_check.document.cells import Cell, Label, ModelName, Prose, Text
from proofs_check.document.typesetting import Math

_DOLLAR = re.compile(r"(?<!\\)\$")
_ESCAPED = re.compile(r"\\.")


@dataclass(frozen=True)
class Style:
    """The options of `Result.styled`."""

    caption: str | None = None
    name: str | None = None
    columns: Sequence[str] = ()
    transpose: bool = False
    math: bool = False

    def __post_init__(self) -> None:
        for words in (self.caption, self.name):
            self._read(words or "")

    def check(self, format: str) -> None:
        if self.transpose and format in ("json", "csv"):
            raise InputError(f"a table is transposed for text, markdown or latex, not {format}")

    def title(self, ours: Text) -> Text:
        return self.worded(ours) if self.caption is None else self._read(self.caption)

    def worded(self, text: Text) -> Text:
        """With the model under its given name, and the formulas of the user's labels set."""
        if isinstance(text, ModelName) and self.name is not None:
            return self._read(self.name)
        if isinstance(text, Prose):
            return Prose(tuple(self.worded(x) if isinstance(x, Text) else x for x in text.parts))
        return self._read(text) if isinstance(text, Label) else text

    def _read(self, words: str) -> Text:
        if not self.math:
            return words
        pieces = _DOLLAR.split(words)
        if len(pieces) % 2 == 0:
            raise InputError(rf"{quoted(words)} has an odd $; write \$ for a dollar sign")
        parts: list[Cell] = [piece.replace(r"\$", "$") for piece in pieces]
        parts[1::2] = map(_users_formula, pieces[1::2])
        return Prose(tuple(parts))


def _users_formula(latex: str) -> Math:
    """It is passed on as typed, if it cannot spoil the table around it."""
    bare = _ESCAPED.sub("", latex)
    while (fewer := re.sub(r"\{[^{}]*\}", "", bare)) != bare:
        bare = fewer
    if re.search("[{}&]", bare) or re.search("[%#]", _ESCAPED.sub("", latex)):
        raise InputError(f"the formula {quoted(latex)} has a stray brace, &, % or #")
    if not (latex.strip() and latex.isascii() and latex.isprintable()):
        raise InputError(f"write the formula {quoted(latex)} in ASCII LaTeX, between single $")
    return Math(latex, latex)
