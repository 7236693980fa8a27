import json
import os
import shlex
import shutil
from dataclasses import dataclass

import pytest
from hypothesis import HealthCheck, settings

settings.register_profile(
    "seeded",
    derandomize=True,
    database=None,
    deadline=None,
    max_examples=25,
    suppress_health_check=list(HealthCheck),
)
settings.load_profile("seeded")


@dataclass
class Run:
    status: int
    out: str
    err: str

    @property
    def json(self):
        return json.loads(self.out)

    def refused(self, *words):
        """Assert the shape of every refusal: status 2, and one line that holds these words."""
        assert (self.status, self.out, self.err.count("\n")) == (2, "", 1), self
        for word in words:
            assert word in self.err


@pytest.fixture
def cli(capsys):
    """Runs a command line in this process: `cli("iterate ... --format json").json`."""
    from proofs_check.cli.app import run

    def call(line, *more):
        status = run([*shlex.split(line), *map(str, more)])
        return Run(status, *capsys.readouterr())

    return call


@pytest.fixture(scope="session")
def program():
    """Finds an outside program. Without it the test is skipped, except in CI, where it fails."""

    def find(name):
        if path := shutil.which(name):
            return path
        return (pytest.fail if os.environ.get("CI") else pytest.skip)(f"{name} is not installed")

    return find
