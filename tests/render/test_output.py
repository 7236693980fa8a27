"""Where output goes: files, links, devices, pipes and terminals."""

import json
import os
import shlex
import subprocess
import sys
from pathlib import Path

import pytest

from numeric.core.errors import InputError
from proofs_check.render.files import write_file

ITERATE = "iterate --psi 'y - y^2' --y1 1/4 --n 1..3"
PROGRAM = [sys.executable, "-m", "proofs_check"]

pytestmark = pytest.mark.usefixtures("in_an_empty_folder")


def test_a_failed_write_keeps_the_old_file_and_leaves_no_other(monkeypatch):
    def fail(*_):
        raise OSError(28, "No space left on device")

    Path("a").write_text("old")
    monkeypatch.setattr(os, "replace", fail)
    with pytest.raises(InputError, match="cannot write 'a': No space"):
        write_file("a", "new")
    assert (os.listdir(), Path("a").read_text()) == (["a"], "old")


def test_text_that_fails_halfway_is_not_written(capfd):
    def lines():
        yield "half"
        raise InputError("too far")

    for path in ("a", "/dev/stdout"):
        with pytest.raises(InputError, match="too far"):
            write_file(path, lines())
    assert (os.listdir(), capfd.readouterr().out) == ([], "")


def test_a_link_and_the_permissions_survive():
    Path("real").write_text("old")
    Path("real").chmod(0o640)
    Path("link").symlink_to("real")
    write_file("link", "new")
    assert Path("link").is_symlink()
    assert (Path("real").read_text(), Path("real").stat().st_mode & 0o777) == ("new", 0o640)


def test_dev_stdout_appends_where_the_shell_appends():
    Path("log").write_text("before\n")
    with open("log", "a") as log:
        line = f"{ITERATE} --format csv --output /dev/stdout"
        subprocess.run([*PROGRAM, *shlex.split(line)], stdout=log, check=True)
    assert Path("log").read_text().startswith("before\nn,y")


@pytest.mark.parametrize(
    ("name", "start"),
    [("a.json", "{"), ("a.CSV", "n,y"), ("a.md", "###"), ("a.tex", "% proofs-check iterate")],
)
def test_the_ending_chooses_the_format(cli, name, start):
    assert cli(ITERATE, "--output", name).out == ""
    assert Path(name).read_text().startswith(start)


def test_format_overrules_the_ending(cli):
    cli(ITERATE, "--output", "a.csv", "--format", "json")
    assert json.loads(Path("a.csv").read_text())["rows"][2]["y"] == str(39 / 256)


@pytest.mark.parametrize(
    ("options", "cause"),
    [
        ("--output nowhere/a.csv", "folder does not exist"),
        ("--output .", "is a folder"),
        ("--output a.pdf", "--plot draws"),
        ("--standalone --format csv", "--standalone"),
        ("--plot a.jpeg", ".pdf, .svg or .png"),
        ("--plot nowhere/a.png", "folder does not exist"),
        ("--plot a.svg --output a.svg --format text", "writes something else to it"),
        ("--plot a.png --plot-kind cobwebb", "did you mean cobweb"),
        ("--plot-kind cobweb", "goes with --plot"),
    ],
)
def test_a_destination_is_refused_before_the_model_is_even_read(cli, options, cause):
    cli(f"iterate 'nonsense(' --n 1 {options}").refused(cause)
    assert os.listdir() == []


MODEL = "'normal(0,1)' 'normal(1,1)'"


@pytest.mark.parametrize(
    "line",
    [
        "iterate --model mine.py -o ./mine.py",
        "iterate --model soft -o mine.py",
        "iterate --model mine.py -o hard",
        "iterate --model soft.svg --plot soft.svg",
        "compare mine.py -o soft",
        "verify --model mine.py -o mine.py",
        f"validate mine.py {MODEL} -o hard",
        "validate --run 'python mine.py' -o mine.py",
        "validate --run ./mine.py -o soft",
        "validate --run 'python -m mine' -o mine.py",
        "validate --run 'R --file=mine.py' -o mine.py",
        """validate --run "R -e 'source(\\"mine.py\\")'" -o mine.py""",
        """validate --run "python 'a space'" -o mine.py""",
        "validate --run on-path -o mine.py",
    ],
)
def test_nothing_that_is_read_is_written(cli, monkeypatch, line):
    Path("mine.py").write_text("mine")
    Path("mine.py").chmod(0o755)
    Path("hard").hardlink_to("mine.py")
    Path("bin").mkdir()
    monkeypatch.setenv("PATH", "bin")
    for link in ("soft", "soft.svg", "a space", "bin/on-path"):
        Path(link).symlink_to(Path("mine.py").resolve())
    cli(line).refused("also reads it")
    assert Path("mine.py").read_text() == "mine"


@pytest.mark.parametrize(
    ("line", "stream", "mode"),
    [
        (f"validate - {MODEL} -o a.svg --format csv", "stdin", "r"),
        (f"validate a.svg {MODEL}", "stdout", "a"),
        (f"iterate {MODEL} --plot a.svg", "stdout", "a"),
    ],
)
def test_a_redirection_counts_too(cli, monkeypatch, line, stream, mode):
    Path("a.svg").write_text("n,risk\n1,0.30854\n")
    with open("a.svg", mode) as file, monkeypatch.context() as patch:
        patch.setattr(sys, stream, file)
        cli(line).refused("also reads")
    assert Path("a.svg").read_text() == "n,risk\n1,0.30854\n"


@pytest.mark.parametrize("name", ["out", "out/report.tex"])
def test_the_summary_of_a_report_may_not_replace_the_report(cli, name):
    if name != "out":
        Path("out").mkdir()
    cli("report out -o", name).refused("writes something else")
    assert not Path(name).exists()


@pytest.mark.skipif(not Path("/dev/full").exists(), reason="needs a device that is always full")
@pytest.mark.parametrize("redirected", [False, True])
def test_the_figure_stays_if_the_table_cannot_be_written(redirected):
    Path("p.svg").write_text("old")
    line = [*PROGRAM, *shlex.split(ITERATE), "--plot", "p.svg", "-o"]
    with open("/dev/full", "w") as full:
        last = "-" if redirected else "/dev/full"
        done = subprocess.run([*line, last], stdout=full, stderr=subprocess.PIPE)
    assert (done.returncode, done.stderr.count(b"\n"), b"No space" in done.stderr) == (2, 1, True)
    assert (os.listdir(), Path("p.svg").read_text()) == (["p.svg"], "old")


TERMINATED = """
import os, pathlib, signal, sys
from proofs_check.render.files import all_or_nothing, write_file

step = getattr(pathlib.Path, sys.argv[1])
setattr(pathlib.Path, sys.argv[1], lambda *a: (step(*a), os.kill(os.getpid(), signal.SIGTERM)))
with all_or_nothing():
    write_file("a", "new")
    write_file("b", "new")
"""


@pytest.mark.parametrize(("during", "content"), [("chmod", "old"), ("replace", "new")])
def test_a_termination_leaves_all_the_old_files_or_all_the_new(during, content):
    for name in "ab":
        Path(name).write_text("old")
    assert subprocess.run([sys.executable, "-c", TERMINATED, during]).returncode == 143
    assert {p.name: p.read_text() for p in Path().iterdir()} == dict.fromkeys("ab", content)


@pytest.mark.parametrize(
    ("options", "cause"),
    [
        ("--n 10 -n 20", "--n is given 2 times; give it once, with commas"),
        ("--prior 0.3,0.7 --priors=0.4,0.6", "--prior is given 2 times"),
        ("-o a.csv -o b.csv", "--output is given 2 times"),
    ],
)
def test_no_value_of_a_repeated_option_is_dropped(cli, options, cause):
    cli(f"iterate {MODEL} {options}").refused(cause)


def test_a_flag_or_a_list_may_be_repeated(cli):
    assert cli(ITERATE, "--exact", "--exact").status == 0
    assert len(cli("vectors --case psi-001 --case psi-002").json["cases"]) == 2


def test_the_command_in_the_comment_gives_the_same_bytes(cli):
    cli(ITERATE, "--exact", "--standalone", "--output", "a.tex")
    source = Path("a.tex").read_text()
    again = cli(source.splitlines()[0].removeprefix("% proofs-check "))
    assert again.out == source


def test_a_reader_that_leaves_is_no_error():
    line = "iterate 'normal(-1,1)' 'normal(1,1)' --n 1..3000"
    pipe = subprocess.PIPE
    with subprocess.Popen([*PROGRAM, *shlex.split(line)], stdout=pipe, stderr=pipe) as process:
        process.stdout.close()
        assert (process.stderr.read(), process.wait()) == (b"", 0)


def test_an_ascii_stream_gets_the_nearest_letters():
    code = f"import sys; from proofs_check.cli.output import show; show({'Špaček ψ'!a}, sys.stdout)"
    environment = os.environ | {"PYTHONIOENCODING": "ascii"}
    assert (
        subprocess.check_output([sys.executable, "-c", code], env=environment) == rb"Spacek \u03c8"
    )
