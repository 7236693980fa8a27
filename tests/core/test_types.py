"""The type checker follows numbers through an arithmetic."""

from pathlib import Path

from mypy import api

PROGRAM = """\
from flint import arb, fmpq

from numeric.core.arithmetic import Arithmetic, Balls, Function, N, Series


def logistic(ops: Arithmetic[N]) -> Function[N]:
    return lambda x: 1 / (1 + ops.exp(-x))


def right(balls: Balls) -> arb:
    return logistic(balls)(arb(1)).mid() + Series(balls, 2).taylor(lambda x: x * x, arb(1))[1]


def wrong(ops: Arithmetic[N], x: N, unnamed: Arithmetic, balls: Balls) -> None:
    ops.exp("banana")  # rejected
    ops.exp(x).no_such_method()  # rejected
    unnamed.exp("banana")  # rejected
    unnamed.pi().no_such_method()  # rejected
    print(x + 0.1)  # rejected: a double has no error bound
    print(x < 0)  # rejected: series cannot be compared
    logistic(balls)(fmpq(1, 2))  # rejected: a fraction is not a ball
"""


def test_mypy_rejects_exactly_the_misuses_of_numbers(monkeypatch, tmp_path):
    monkeypatch.chdir(Path(__file__).parents[2])
    (program := tmp_path / "program.py").write_text(PROGRAM)
    report, _, _ = api.run(["--follow-imports=silent", str(program)])
    found = {int(line.split(":")[1]) for line in report.splitlines() if ": error:" in line}
    lines = enumerate(PROGRAM.splitlines(), 1)
    assert found == {k for k, line in lines if "# rejected" in line}, report
