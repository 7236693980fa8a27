"""Engines ask a law what it can do. Only the families themselves know one another by name."""

import ast
from pathlib import Path

import pytest

from numeric.families.base import Distribution
from numeric.families.notation import FAMILIES

_TYPE_TESTS = "isinstance", "issubclass"
_ORDINARY_WORDS = {"density", "counts", "t", "geometric", "beta", "gamma"}  # or names of functions


def concrete_tests(source):
    """The lines that test for a concrete family: by its class, or by its name."""
    laws = {kind for family in FAMILIES.values() for kind in (family, *family.__subclasses__())}
    classes = {kind.__name__ for kind in laws if issubclass(kind, Distribution)}
    modules = {"families", *(kind.__module__.split(".")[-1] for kind in laws)}
    names = set(FAMILIES) - _ORDINARY_WORDS

    def is_class(node):
        if isinstance(node, ast.Attribute):
            return node.attr in classes and ast.unparse(node.value).split(".")[-1] in modules
        return getattr(node, "id", None) in classes

    def is_name(node):
        return isinstance(node, ast.Constant) and node.value in names

    for node in ast.walk(ast.parse(source)):
        if isinstance(node, ast.Call) and getattr(node.func, "id", "") in _TYPE_TESTS:
            found = any(map(is_class, ast.walk(node.args[-1])))
        elif isinstance(node, ast.Compare | ast.MatchClass | ast.MatchValue):
            found = any(is_class(x) or is_name(x) for x in _without_calls(node))
        elif isinstance(node, ast.Assign) and isinstance(
            node.value, ast.Tuple | ast.List | ast.Set
        ):
            found = sum(is_class(x) or is_name(x) for x in node.value.elts) > 1
        else:
            continue
        if found:
            yield node.lineno


def _without_calls(node):
    """Its parts, but for the arguments of calls."""
    yield node
    for child in [node.func] if isinstance(node, ast.Call) else ast.iter_child_nodes(node):
        yield from _without_calls(child)


@pytest.mark.parametrize(
    "line",
    [
        "isinstance(law, Shift | Poisson)",
        "type(law) is families.Normal",
        "law == Uniform(0, 1)",
        "law.name in ('cauchy', 'laplace')",
        "COSTLY = 'expcosh', 'gennorm'",
        "ELEMENTARY = Cauchy, Laplace",
        "match law:\n case Beta(): pass",
    ],
)
def test_the_search_finds_each_kind_of_test(line):
    assert list(concrete_tests(line))


def test_no_engine_tests_for_a_concrete_family():
    root = Path(__file__).parents[2]
    files = [path for top in ("numeric", "proofs_check") for path in (root / top).rglob("*.py")]
    found = [
        f"{path.relative_to(root)}:{line}"
        for path in files
        if path.parent != root / "numeric" / "families"
        for line in concrete_tests(path.read_text())
    ]
    assert found == []
