"""Imports point one way. Those inside functions, and those for type checking, count too."""

import ast
from collections import Counter
from graphlib import CycleError, TopologicalSorter
from pathlib import Path

import pytest

ROOT = Path(__file__).parents[2]
# Each part may import itself and the lines above its own. docs/architecture.md shows the same.
LAYERS = [
    ["numeric.core"],
    ["numeric.calculus"],
    ["numeric.families"],
    ["numeric.model"],
    ["numeric.scalar"],
    ["numeric.recursion", "numeric.model_file"],
    ["numeric.decisions"],
    ["numeric.bounds", "numeric.efficiency", "numeric.experience", "numeric.simulation"],
    ["numeric.optimal"],
    ["proofs_check.document"],
    ["proofs_check.symbolic"],
    ["proofs_check.logic"],
    ["proofs_check.claims"],
    ["proofs_check.validation"],
    ["proofs_check.results"],
    ["proofs_check.render"],
    ["proofs_check"],
    ["proofs_check.cli"],
    ["proofs_check.__main__"],
]
HEIGHT = {part: height for height, parts in enumerate(LAYERS) for part in parts}


def imports_in(source, modules=()):
    for node in ast.walk(ast.parse(source)):
        if isinstance(node, ast.Import):
            yield from (alias.name for alias in node.names)
        elif isinstance(node, ast.ImportFrom):
            assert not node.level, "an import is relative"
            for alias in node.names:
                inner = f"{node.module}.{alias.name}"
                yield inner if inner in modules else node.module


def modules_of(*folders):
    paths = (path for folder in folders for path in (ROOT / folder).rglob("*.py"))
    return {
        ".".join(path.relative_to(ROOT).with_suffix("").parts).removesuffix(".__init__"): path
        for path in paths
    }


MODULES = modules_of("numeric", "proofs_check")
IMPORTS = {
    name: set(imports_in(path.read_text(encoding="utf-8"), MODULES))
    for name, path in MODULES.items()
}
EDGES = sorted((a, b) for a, imported in IMPORTS.items() for b in imported if b in MODULES)


def part(module):
    return ".".join(module.split(".")[:2])


def package(module):
    return module if MODULES[module].name == "__init__.py" else module.rpartition(".")[0]


def circle(edges):
    sorter = TopologicalSorter()
    for importer, imported in edges:
        sorter.add(importer, *[imported] * (imported != importer))
    try:
        sorter.prepare()
    except CycleError as error:
        return error.args[1]
    return None


def test_an_import_inside_a_function_is_seen():
    assert set(imports_in("def f():\n    from a.b import c\n    import d")) == {"a.b", "d"}
    assert circle([("a", "b"), ("b", "a")])


def test_every_import_points_to_a_lower_layer():
    upward = [(a, b) for a, b in EDGES if part(a) != part(b) and HEIGHT[part(a)] <= HEIGHT[part(b)]]
    assert not upward


def test_there_is_no_circle_of_files():
    assert not circle(EDGES)


def test_there_is_no_circle_of_packages():
    """A package and those inside it may use each other; two that are apart may not."""
    edges = [(package(a), package(b)) for a, b in EDGES]
    assert not circle((a, b) for a, b in edges if not (a.startswith(b) or b.startswith(a)))


@pytest.mark.parametrize("library", ["sympy", "z3", "typer", "matplotlib"])
def test_numeric_neither_derives_nor_presents(library):
    users = [a for a, imported in IMPORTS.items() if library in {b.split(".")[0] for b in imported}]
    assert users
    assert not [module for module in users if module.startswith("numeric")]


def test_the_kernel_rests_on_nothing_else_of_ours():
    trusted = "proofs_check.logic.trusted"
    assert not [(a, b) for a, b in EDGES if a.startswith(trusted) and not b.startswith(trusted)]


def test_no_test_imports_a_benchmark():
    for path in modules_of("tests").values():
        imported = imports_in(path.read_text(encoding="utf-8"))
        assert not [name for name in imported if name.startswith("benchmarks")], path


def test_the_name_of_a_type_has_one_meaning():
    """SymPy prints a function by the name of its class, so those are left out."""
    names = Counter(
        node.name if isinstance(node, ast.ClassDef) else node.target.id
        for module, path in MODULES.items()
        for node in ast.parse(path.read_text(encoding="utf-8")).body
        if module != "proofs_check.symbolic.functions"
        if isinstance(node, ast.ClassDef)
        or (isinstance(node, ast.AnnAssign) and ast.unparse(node.annotation) == "TypeAlias")
    )
    assert names["Matrix"] == names["Form"] == 1
    assert not [name for name, count in names.items() if count > 1 and name[0] != "_"]
