"""`validate --run`: the examples for real, and programs that misbehave."""

import os
import shlex
import signal
import subprocess
import sys
import time
from pathlib import Path

import pytest

from proofs_check.results.scorecard import validate_program
from tests.validation.support import EXAMPLES, ROOT

# The risks of exponential(1) against exponential(2) are 1/4 + 1/(4(n+1)).
ANSWER = """
import sys
for line in sys.stdin:
    case, *_, n = line.split()
    n = int(n[2:])
    risk = 1 / 4 + 1 / (4 * (n + 1))
    {}
"""
CASES = "recursion-032,recursion-033,recursion-034,recursion-035"  # n = 1, 2, 3, 10


def python(code):
    return [sys.executable, "-S", "-c", code]


def ask(statement, **options):
    return validate_program(python(ANSWER.format(statement)), cases=CASES, **options)


def is_running(pid):
    try:
        return Path(f"/proc/{pid}/stat").read_text().rpartition(")")[2].split()[0] != "Z"
    except (FileNotFoundError, ProcessLookupError):
        return False


def eventually(condition):
    return any(condition() or time.sleep(0.02) for _ in range(1000))


@pytest.mark.parametrize("example", ["recursion.py", "recursion.R"])
def test_the_examples_pass(cli, program, example):
    runner = program("Rscript") if example.endswith("R") else sys.executable
    run = cli("validate --format json --run", shlex.join([runner, str(EXAMPLES / example)]))
    assert run.status == 0, run
    scores = {(row["quantity"], row["family"]): row for row in run.json["scores"]}
    for family in ("normal", "bernoulli", "categorical"):
        assert int(scores["recursion", family]["passed"]) > 10
    assert scores["psi", "all"]["passed"] == "0" != scores["psi", "all"]["skipped"]


@pytest.mark.parametrize(
    "statement",
    [
        "print(case, f'risk={risk}', f'RHO = {1 - risk:.15E}'.replace('E-', ' E-'))",
        "print('# next'); print(); print(case, f'risk={n + 2}/{4 * n + 4}', sep='\\t')",
    ],
)
def test_right_answers_pass(statement):
    card = ask(statement)
    assert (card.passed, card.count("passed")) == (True, 4)


def test_a_failure_gives_the_smallest_case_and_a_line_that_repeats_it(cli):
    card = ask("print(case, f'risk={risk + (n > 2) / 1000}')")
    (failure,) = card.failures
    assert (failure.case.n, failure.count, failure.fault.found) == (3, 2, "0.3135")
    again = cli("", *failure.reproduce.words[1:], "--format", "json")
    assert (again.status, again.json["cases_failed"], again.json["cases_passed"]) == (1, "1", "0")
    assert again.json["failures"][0]["expected"] == "0.3125"


@pytest.mark.parametrize(
    ("statement", "message"),
    [
        ("print(case, 'skip')", "every case was skipped"),
        ("print(case, f'risk={risk:.3f}')", "No known mistake"),
        ("print(case, 'risk=nan')", "No known mistake"),
        ("print(case, risk)", "is not skip, or NAME=VALUE"),
        ("print(case)", "is not skip, or NAME=VALUE"),
        ("print(case, f'risk=1 risk={risk}')", "once for each name"),
        ("print(case, 'risk=low')", "'low' is not a number"),
        ("print(case, f'risk={risk} y13=0')", "unknown name 'y13'"),
        ("print(case, f'risk={risk}'); print(case, 'skip')", "twice"),
        ("print(case, f'risk={risk}'); print('done')", "line 2, 'done'"),
        ("sys.stdout.buffer.write(bytes(range(256)))", "do not start with the id"),
        ("n < 3 and print(case, f'risk={risk}')", "2 of 4 cases unanswered"),
        ("print(case, f'risk={risk}'); n == 10 and sys.exit(3)", "exit status 3"),
        ("import os; os.kill(os.getpid(), 9)", "signal 9"),
        ("while True: print('x' * 9999)", "more than 8 MB"),
    ],
)
def test_misbehaviour_is_reported(statement, message):
    card = ask(statement)
    assert not card.passed
    assert message in " ".join(str(card).split())


def test_a_crash_is_traced_to_its_case_although_the_output_was_lost():
    card = ask("n == 3 and (print('oops', file=sys.stderr), __import__('os')._exit(1))")
    assert [failure.case.n for failure in card.failures] == [3]
    assert "stderr: oops" in str(card)


def spawning(tmp_path, ending):
    """A program that starts a child, notes both pids, and goes on with `ending`."""
    pids = tmp_path / "pids"
    code = (
        "import os, subprocess, time; child = subprocess.Popen(['sleep', '60']);"
        f"open({str(pids)!r}, 'w').write(f'{{os.getpid()}} {{child.pid}}'); {ending}"
    )
    return python(code), lambda: pids.read_text().split() if pids.exists() else []


@pytest.mark.parametrize(("ending", "message"), [("time.sleep(60)", "timed out"), ("", "ended")])
def test_no_process_is_left_behind(tmp_path, ending, message):
    command, pids = spawning(tmp_path, ending)
    card = validate_program(command, cases=CASES, timeout=2 if ending else 30)
    assert message in card.diagnosis
    assert eventually(lambda: not any(map(is_running, pids())))


def test_no_process_is_left_behind_when_we_are_terminated(tmp_path):
    command, pids = spawning(tmp_path, "time.sleep(60)")
    line = [sys.executable, "-m", "proofs_check", "validate", "--run", shlex.join(command)]
    with subprocess.Popen(line, cwd=ROOT) as ours:
        assert eventually(pids)
        os.kill(ours.pid, signal.SIGTERM)
    assert eventually(lambda: not any(map(is_running, pids())))


def test_no_shell_is_used(cli, tmp_path):
    cli("validate --run", f"true > {tmp_path}/made").refused("no shell")
    assert cli("validate --case psi-001 --run", f"true '$(touch {tmp_path}/made)'").status == 1
    assert not list(tmp_path.iterdir())


def test_a_system_without_process_groups_gets_a_refusal(cli, monkeypatch):
    monkeypatch.delattr(os, "killpg")
    cli("validate --run true").refused("Windows")


def test_unusable_commands_are_refused(cli, tmp_path):
    cli("validate --run", tmp_path / "absent").refused("cannot run", "No such file")
    cli("validate --run ''").refused("needs a command")
    cli("validate --run", "true 'open").refused("quotation")
    cli("validate --run true --timeout 0").refused("positive")
    cli("validate --run true --family norml").refused("did you mean normal")
    cli("validate --run true --family mixed --quantity psi").refused("no case")
