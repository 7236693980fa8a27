"""Every command with a closed pipe, a read-only folder, a narrow terminal and an ASCII locale.

Each test runs them all in one fresh process, which spares their imports.
"""

import contextlib
import json
import os
import pty
import re
import shlex
import subprocess
import sys
from pathlib import Path

import pytest

pytestmark = pytest.mark.usefixtures("in_an_empty_folder")

DRIVER = """
import json, os, sys
from proofs_check.cli.app import run

lines, report, closed = json.loads(sys.argv[1]), int(sys.argv[2]), sys.argv[3] == "True"
for line in lines:
    if closed:
        reader, writer = os.pipe()
        os.close(reader)
        os.dup2(writer, 1)
    os.write(report, b"%d" % run(line))
"""
ASCII = {"LC_ALL": "C", "PYTHONUTF8": "0", "PYTHONCOERCECLOCALE": "0"}


class Session:
    """Command lines, run one after another."""

    def __init__(self, lines, *, closed=False, prefix=(), stdout=subprocess.PIPE, **environment):
        self.reader, writer = os.pipe()
        words = json.dumps(list(map(shlex.split, lines)))
        self.process = subprocess.Popen(
            [*prefix, sys.executable, "-c", DRIVER, words, str(writer), str(closed)],
            env=os.environ | environment,
            stdout=stdout,
            stderr=subprocess.PIPE,
            pass_fds=[writer],
        )
        os.close(writer)

    def finish(self):
        """Their statuses, and what they wrote to stdout and stderr."""
        out, err = self.process.communicate()
        with open(self.reader) as statuses:
            return list(map(int, statuses.read())), out, err.decode()


@pytest.fixture
def lines(examples):
    helps = [f"{name} --help" for name in ("", *examples, "report")]
    return [*examples.values(), *helps, "--version"]


def usual(lines):
    """The statuses; the file that is validated is a wrong one."""
    return [int(line.startswith("validate") and "--help" not in line) for line in lines]


def test_a_closed_pipe_changes_no_status(lines):
    session = Session(lines, closed=True)
    assert session.finish() == (usual(lines), b"", "")
    assert session.process.returncode == 0


def test_an_ascii_locale_in_a_narrow_terminal(lines):
    terminal, screen = pty.openpty()
    session = Session(lines, stdout=screen, COLUMNS="40", TERM="dumb", **ASCII)
    os.close(screen)
    shown = b""
    with open(terminal, "rb", buffering=0) as stream, contextlib.suppress(OSError):
        while block := stream.read(1 << 16):  # the end is an error on Linux
            shown += block
    assert session.finish() == (usual(lines), None, "")
    text = re.sub(r"\x1b\[[\d;]*m", "", shown.decode("ascii"))
    assert "0.158655253931457" in text.split()
    assert "Spacek" in text
    results, _, helps = text.partition("Usage:")
    # What is never broken: a command, a row of a matrix, and one long number or name.
    unbroken = r'proofs-check \w|\[|\S{20}|": '  # nor is JSON
    assert [x for x in results.splitlines() if len(x) > 40 and not re.search(unbroken, x)] == []
    assert "--arithmetic" in helps.split()
    assert max(map(len, helps.splitlines())) < 60  # Typer's plain help aims at 50 or more


def test_an_ascii_locale_changes_no_file(cli):
    line = "compare 'psi y/2; y1 1/4' --n 1..3 --label Špaček --output"
    endings = ("txt", "json", "csv", "md", "tex")
    words = [sys.executable, "-m", "proofs_check", *shlex.split(line)]
    for ending in endings:
        subprocess.run([*words, f"a.{ending}"], env=os.environ | ASCII, check=True)
        cli(line, f"b.{ending}")
        a, b = (Path(f"{name}.{ending}").read_bytes().splitlines() for name in "ab")
        assert a[1:] == b[1:]  # LaTeX's first line quotes the command as the locale gave it


def test_a_read_only_folder_stops_only_what_would_write_there(lines, examples, program):
    # Root ignores permissions unless it gives up that right.
    prefix = [program("setpriv"), "--bounding-set=-dac_override"] if os.geteuid() == 0 else []
    writing = [f"{line} --output a.txt" for line in examples.values()]
    writing += [examples["iterate"] + " --plot a.png", "report out", "report ."]
    lines += [examples["iterate"] + " --output -", "verify eq-3.7 --search --draws 20 --jobs 1"]
    Path().chmod(0o555)
    statuses, _, err = Session(lines + writing, prefix=prefix).finish()
    assert statuses == usual(lines) + [2] * len(writing)
    assert [line.endswith("read-only") for line in err.splitlines()] == [True] * len(writing)
    assert os.listdir() == []
