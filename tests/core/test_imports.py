import ast
import subprocess
import sys
from pathlib import Path

import numeric
import proofs_check


def imported(package):
    for path in Path(package.__file__).parent.rglob("*.py"):
        for node in ast.walk(ast.parse(path.read_text(encoding="utf-8"))):
            if isinstance(node, ast.Import):
                yield from (alias.name.split(".")[0] for alias in node.names)
            elif isinstance(node, ast.ImportFrom) and node.module:
                yield node.module.split(".")[0]


def test_numeric_never_imports_the_layers_above_it():
    names = set(imported(numeric))
    assert "flint" in names
    assert not names & {"sympy", "typer", "rich", "matplotlib", "proofs_check"}


def test_every_public_name_loads():
    assert all(callable(getattr(proofs_check, name)) for name in proofs_check.__all__)


def test_iterate_starts_without_the_heavy_libraries():
    script = (
        "import sys; from proofs_check.cli.app import run;"
        "run(['iterate', 'normal(0,1)', 'normal(1,1)', '--n', '5']);"
        "sys.exit(' '.join({'sympy', 'scipy', 'matplotlib', 'hypothesis'} & set(sys.modules)) or 0)"
    )
    assert subprocess.run([sys.executable, "-c", script], capture_output=True).stderr == b""
