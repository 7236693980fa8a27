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
        ("--plot a.svg --output a.svg --format text", "named twice"),
        ("--plot a.png --plot-kind cobwebb", "did you mean cobweb"),
        ("--plot-kind cobweb", "goes with --plot"),
    ],
)
def test_a_destination_is_refused_before_the_model_is_even_read(cli, options, cause):
    cli(f"iterate 'nonsense(' --n 1 {options}").refused(cause)
    assert os.listdir() == []


def test_the_input_is_not_overwritten(cli):
    Path("model.toml").write_text("mine")
    cli("iterate --model model.toml --n 1 --output ./model.toml").refused("named twice")
    assert Path("model.toml").read_text() == "mine"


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
