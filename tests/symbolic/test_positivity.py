"""A certificate shows the relation that is asked for, and no other."""

import pytest
import sympy

from proofs_check.symbolic.positivity import Cone, identity


@pytest.mark.parametrize(
    ("multiple", "true"), [(1, {">", ">="}), (-1, {"<", "<="}), (0, {"<=", "==", ">="})]
)
def test_a_cone_proves_only_the_true_relations(multiple, true):
    cone = Cone()
    x = multiple * cone.positive("x")
    assert {r for r in ("<", "<=", "==", ">=", ">") if cone.proves("x", x, r).holds} == true


def test_a_name_keeps_its_meaning():
    cone = Cone()
    x = cone.positive("x")
    with pytest.raises(ValueError, match="another meaning"):
        cone.nonnegative("x", x - 1)


def test_zero_over_zero_is_no_identity():
    x = sympy.Symbol("x")
    undefined = (x * (x + 1) - x**2 - x) / ((x + 1) ** 2 - x**2 - 2 * x - 1)
    assert not any(identity("", undefined, right).holds for right in (0, 7, undefined))
