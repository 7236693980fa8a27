"""Asking an implementation: a program, by lines of text, or a Python function."""

import re
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field
from typing import TypeAlias

import numpy as np

from numeric.core.errors import InputError, quoted
from numeric.core.value import Value
from proofs_check.validation.cases import Case
from proofs_check.validation.names import entries
from proofs_check.validation.process import Finished, run_program

# The text of each value by its name, or None for a case that was skipped.
Answer: TypeAlias = dict[str, str] | None
Implementation: TypeAlias = Callable[[Case], object]

_SHOWN_LINES = 5
# Fortran pads a number on the left, and PARI/GP puts a space before its exponent.
_LOOSE = re.compile(r" (?==)|(?<==) |(?<=\d) (?=[Ee][+-]?\d+(?: |$))")
_SOLE_VALUE = {"chernoff": "alpha", "bayes_loss": "bayes_loss", "psi": "psi", "envelopes": "v"}


@dataclass
class Replies:
    """By id: the answers, and what went wrong in place of one. `problems` concern the whole run."""

    answers: dict[str, Answer] = field(default_factory=dict)
    mishaps: dict[str, str] = field(default_factory=dict)
    problems: list[str] = field(default_factory=list)


def ask_program(words: Sequence[str], cases: Sequence[Case], seconds: float) -> Replies:
    """One run for all the cases. If it crashes, a few more find the case that does it."""

    def run(some: Sequence[Case]) -> Finished:
        return run_program(words, "".join(f"{case.request}\n" for case in some), seconds)

    finished = run(cases)
    replies = _read_replies(finished.output, {case.id for case in cases})
    left = [case for case in cases if case.id not in replies.answers | replies.mishaps]
    if not (finished.trouble or left):
        return replies
    trouble = finished.trouble or "ended"
    # A program that buffers its output may have gone past the first case without an answer.
    suspects = left
    while finished.crashed and len(suspects) > 1:
        half = len(suspects) // 2
        suspects = suspects[:half] if run(suspects[:half]).crashed else suspects[half:]
    if suspects and (not finished.crashed or run(suspects).crashed):
        replies.mishaps[suspects[0].id] = f"The program {trouble} before it answered."
    unanswered = f", with {len(left)} of {len(cases)} cases unanswered" if left else ""
    replies.problems.append(f"The program {trouble}{unanswered}.")
    last_words = [line.strip()[:200] for line in finished.errors.splitlines() if line.strip()]
    replies.problems += [f"stderr: {line}" for line in last_words[-_SHOWN_LINES:]]
    return replies


def _read_replies(output: str, ids: set[str]) -> Replies:
    replies, strays = Replies(), []
    for number, line in enumerate(output.splitlines(), 1):
        if not line.strip() or line.lstrip().startswith("#"):
            continue
        case, rest = [*line.split(None, 1), ""][:2]
        if case not in ids:
            strays.append((number, line))
        elif case in replies.answers | replies.mishaps:
            replies.mishaps[case] = "The program answered it twice."
        elif rest.strip() == "skip":
            replies.answers[case] = None
        else:
            pairs = [word.partition("=") for word in _LOOSE.sub("", " ".join(rest.split())).split()]
            values = {name: value for name, _, value in pairs if name and value}
            if values and len(values) == len(pairs):
                replies.answers[case] = values
            else:
                wanted = "skip, or NAME=VALUE once for each name"
                replies.mishaps[case] = f"The answer {quoted(rest)} is not {wanted}."
    if strays:
        replies.problems.append(
            f"{len(strays)} of the lines printed do not start with the id of a case; the first is "
            f"line {strays[0][0]}, {quoted(strays[0][1])}. Messages belong on stderr, or after #."
        )
    return replies


def ask_function(function: Implementation, cases: Sequence[Case]) -> Replies:
    replies = Replies()
    for case in cases:
        try:
            replies.answers[case.id] = _as_answer(function(case), case)
        except NotImplementedError:
            replies.answers[case.id] = None
        except Exception as error:  # the user's code may raise anything
            replies.mishaps[case.id] = f"{type(error).__name__}: {error}"
    return replies


def _as_answer(returned: object, case: Case) -> Answer:
    """A mapping of names to values, the matrix alone, or the main value alone."""
    if returned is None:
        return None
    if not isinstance(returned, Mapping):
        is_number = isinstance(returned, Value | str) or not hasattr(returned, "__len__")
        sole = is_number or getattr(returned, "ndim", None) == 0
        returned = {_SOLE_VALUE.get(case.quantity, "risk") if sole else "matrix": returned}
    values = dict(returned)
    if (matrix := values.pop("matrix", None)) is not None:
        rows = np.array(matrix.tolist() if hasattr(matrix, "tolist") else matrix, dtype=object)
        if rows.shape != (size := case.model.size, size):
            raise InputError(f"the matrix returned is not {size} by {size}")
        values.update(entries(rows.tolist(), "b" if case.quantity == "bounds" else "y"))
    if not values:
        raise InputError("the mapping returned is empty; return None to skip a case")
    return {
        str(name): str(x.item() if isinstance(x, np.float32) else x) for name, x in values.items()
    }
