"""Judging another implementation: its result file, its program, or its Python function."""

import gc
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import replace
from typing import TYPE_CHECKING

from numeric.core.errors import InputError
from numeric.model.model import Model
from numeric.scalar.maps import Psi
from proofs_check.document import Command
from proofs_check.validation.cases import Case, Choice, Difficulty, select
from proofs_check.validation.comparison import DEFAULT_RTOL, Judge
from proofs_check.validation.reading import Names, Source, read_results
from proofs_check.validation.verdict import Validation, judge_results

if TYPE_CHECKING:
    from proofs_check.validation.protocol import Function
    from proofs_check.validation.scorecard import Scorecard

DEFAULT_TIMEOUT = 30.0

_ANSWER_DIGITS = 20


def validate(
    results: Source,
    model: Model | Psi,
    *,
    rtol: float = DEFAULT_RTOL,
    columns: Names = None,
    ignore: Sequence[str] = (),
    force: bool = False,
) -> Validation:
    """Judge a result file, by its path or open.

    `columns` stands in for a header, and the columns named in `ignore` are not checked.

    >>> import io
    >>> validate(io.StringIO("n,y\\n1,3/16\\n2,39/256"), Psi("y - y^2", y1="1/4")).mistake
    'index-shift'
    """
    size = model.size if isinstance(model, Model) else 2
    with _collecting_seldom():
        return judge_results(read_results(results, size, columns, ignore), model, rtol, force)


@contextmanager
def _collecting_seldom() -> Iterator[None]:
    """A long file is millions of small objects, and scanning them for cycles doubles the time."""
    usual = gc.get_threshold()
    gc.set_threshold(1_000_000)
    try:
        yield
    finally:
        gc.set_threshold(*usual)


def _judge(rtol: float) -> Judge:
    """Answers are not taken to be rounded, so the tolerance alone sets the precision."""
    judge = Judge.of(rtol)
    return judge if rtol < 10.0**-_ANSWER_DIGITS else Judge.of(rtol, _ANSWER_DIGITS)


def validate_program(
    command: str | Sequence[str],
    *,
    quantities: Choice = None,
    families: Choice = None,
    difficulty: Difficulty = "hard",
    cases: Choice = None,
    rtol: float = DEFAULT_RTOL,
    timeout: float = DEFAULT_TIMEOUT,
) -> "Scorecard":
    """Feed the vectors up to `difficulty` to a program, with `timeout` seconds for them all."""
    import shlex

    from proofs_check.validation.process import command_words
    from proofs_check.validation.protocol import ask_program
    from proofs_check.validation.scorecard import score

    if not timeout > 0:
        raise InputError("--timeout must be a positive number of seconds")
    words, judge = command_words(command), _judge(rtol)
    chosen = select(quantities, families, difficulty, cases)
    options = [
        *["--rtol", str(rtol)] * (rtol != DEFAULT_RTOL),
        *["--timeout", f"{timeout:g}"] * (timeout != DEFAULT_TIMEOUT),
    ]

    def again(case: Case) -> Command:
        run = ("--run", shlex.join(words), "--case", case.id)
        return Command(("proofs-check", "validate", *run, *options))

    card = score(chosen, ask_program(words, chosen, timeout), judge, again)
    left_out = 0 if cases else len(select(quantities, families)) - len(chosen)
    note = f"{left_out} harder cases were not asked; --difficulty extreme asks them all."
    return replace(card, notes=[note] * bool(left_out))


def check_implementation(
    function: "Function",
    *,
    quantities: Choice = "recursion",
    families: Choice = None,
    difficulty: Difficulty = "hard",
    rtol: float = DEFAULT_RTOL,
    examples: int = 50,
    seed: int = 0,
) -> "Scorecard":
    """For a test suite: ask `function` the vectors and `examples` drawn cases, and assert.

    It takes a `Case`, and returns the matrix, the risk, or a mapping of names to values; None
    skips the case. A failure raises an `AssertionError` that shows, and holds, the `scorecard`.
    """
    from proofs_check.validation.drawn_cases import smallest_failure
    from proofs_check.validation.protocol import ask_function
    from proofs_check.validation.scorecard import ImplementationError, mark, score

    __tracebackhide__ = True  # pytest then points at the user's test
    if not callable(function):
        raise InputError("check_implementation needs a function that takes a Case")
    judge, cases = _judge(rtol), select(quantities, families, difficulty)
    replies = ask_function(function, cases)

    def fails(case: Case) -> bool:
        marked, mishaps = mark([case], ask_function(function, [case]), judge)
        return bool(mishaps) or not all(m.comparison.passed for m in marked)

    def again(case: Case) -> str:
        name = getattr(function, "__name__", "function")
        words = ",".join(map(repr, case.request.split()))  # with no space, it is never wrapped
        return f"{name}(proofs_check.Case.parse({words}))"

    card = score(cases, replies, judge, again)
    answered = [case for case, status in card.statuses.items() if status != "skipped"]
    shrunk, tried = smallest_failure(answered, fails, examples, seed)
    card = replace(card, notes=[f"Hypothesis drew {tried} more cases, with seed {seed}."])
    if shrunk:
        drawn = score([shrunk], ask_function(function, [shrunk]), judge, again)
        problems = [] if drawn.failures else [f"It fails only now and then on {shrunk.request}"]
        card = replace(
            card,
            statuses={**card.statuses, shrunk: "failed"},
            failures=[*card.failures, *drawn.failures],
            problems=problems,
        )
    if not card.passed:
        raise ImplementationError(card)
    return card
