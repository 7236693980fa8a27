"""The help: an example that runs, the families, and no Python types for flags."""

import re
from pathlib import Path

import pytest

from numeric.families.notation import FAMILIES
from proofs_check.cli.app import app

COMMANDS = {command.name: command.callback.__doc__ for command in app.registered_commands}


@pytest.mark.usefixtures("in_an_empty_folder")
@pytest.mark.parametrize("name", ["", *COMMANDS])
def test_the_example_runs(cli, name):
    shown = cli(name, "--help").out
    assert not re.search(r"<(bool|list)", shown)
    example = re.search(r"Example: proofs-check (.*)", COMMANDS.get(name, app.info.help))[1]
    assert example in " ".join(shown.split())
    Path("results.csv").write_text("n,risk\n1,0.158655\n")
    if name != "report" and "<" not in example:  # a report is slow, and has its own tests
        assert cli(example).status == 0


@pytest.mark.parametrize("name", ["", "iterate", "compare", "verify"])
def test_every_family_is_listed(cli, name):
    assert set(FAMILIES) <= set(re.findall(r"(\w+)\(", cli(name, "--help").out))
