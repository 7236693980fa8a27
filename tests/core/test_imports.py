import subprocess
import sys

import proofs_check


def test_every_public_name_loads():
    assert all(callable(getattr(proofs_check, name)) for name in proofs_check.__all__)


def test_iterate_starts_without_the_heavy_libraries():
    script = (
        "import sys; from proofs_check.cli.app import run;"
        "run(['iterate', 'normal(0,1)', 'normal(1,1)', '--n', '5']);"
        "sys.exit(' '.join({'sympy', 'scipy', 'matplotlib', 'hypothesis'} & set(sys.modules)) or 0)"
    )
    assert subprocess.run([sys.executable, "-c", script], capture_output=True).stderr == b""
