"""The ways in which a computation ends without a result."""

from collections.abc import Iterable
from contextvars import ContextVar
from difflib import get_close_matches

option_spelling = ContextVar("option_spelling", default="`{}`")  # an interface sets its own


class InputError(ValueError):
    """The request cannot be served. The message is one line that names the cause."""


class Undecided(ArithmeticError):
    """The working precision cannot settle a comparison; more of it may."""


class Unverified(ArithmeticError):
    """A hypothesis of a certificate cannot be checked, so the result can only be estimated."""


class NotRational(ArithmeticError):
    """A result is irrational, or too long to hold as a fraction."""


def quoted(text: str) -> str:
    """A user's text for an error message: on one line, and shortened."""
    return repr(text if len(text) <= 60 else text[:57] + "...")


def unknown(kind: str, name: str, known: Iterable[str]) -> InputError:
    """The error for a name that is not among `known`, with the nearest one that is."""
    names = list(known)
    if close := get_close_matches(name.lower(), names, n=1):
        hint = f"did you mean {close[0]}?"
    else:
        hint = "choose from " + ", ".join(names[:16]) + (", ..." if len(names) > 16 else "")
    return InputError(f"unknown {kind} {quoted(name)}; {hint}")


def option(name: str) -> str:
    """An option's name for an error message, as the caller spells it."""
    return option_spelling.get().format(name)
