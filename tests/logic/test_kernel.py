"""Each rule of the kernel refuses its misuse, and each way round the kernel is closed."""

import pickle
from dataclasses import replace
from fractions import Fraction

import pytest

from proofs_check.logic import (
    FALSE,
    INDEX,
    INTEGER,
    POINT,
    REAL,
    TRUE,
    Definition,
    Example,
    Refused,
    Sort,
    Statement,
    Step,
    Symbol,
    Term,
    Theorem,
    chain,
    exists,
    exp,
    facts,
    for_all,
    function,
    has_slope,
    implies,
    integrable,
    integral,
    log,
    recursion,
    slope,
    sum_over,
    tends_to,
    variables,
    when,
)
from proofs_check.logic.tactics.deduction import Grounds
from proofs_check.logic.trusted import kernel, solver
from proofs_check.logic.trusted.acceptance import accept
from proofs_check.logic.trusted.terms import fresh, substitute, term

x, y, t = variables("x y t")
n, N = variables("n N", INTEGER)
j, k = variables("j k", INDEX)
(u,) = variables("u", POINT)
f, g, s = Symbol("f", (REAL,)), Symbol("g", (INDEX,)), Symbol("s", (INTEGER,))


def same(a, b):
    return a.key == b.key


def follows(goal, *premises):
    try:
        Grounds(premises).deduce(goal)
    except Refused:
        return False
    return True


def test_only_the_rules_make_a_sequent():
    with pytest.raises(Refused):
        kernel.Sequent(object(), FALSE, (), (), "", "")
    with pytest.raises((Refused, TypeError, ValueError)):
        replace(kernel.solve(TRUE), formula=FALSE)
    with pytest.raises(AttributeError):
        kernel.solve(TRUE).formula = FALSE
    with pytest.raises(Refused):
        type("Forged", (kernel.Sequent,), {})
    imitation = type("Imitation", (), {"formula": FALSE, "assumptions": ()})()
    with pytest.raises(Refused):
        kernel.solve(FALSE, imitation)
    with pytest.raises(Refused):
        accept([FALSE], [imitation])


@pytest.mark.parametrize(
    "build",
    [
        lambda: x + 0.1,
        lambda: x + (y > 0),
        lambda: x & y,
        lambda: s(x),
        lambda: s(n / 2),
        lambda: g(1),
        lambda: j == u,
        lambda: j < k,
        lambda: sum_over(n, n),
        lambda: integral(k, g(k)),
        lambda: tends_to(x, x, 0),
        lambda: function(x + 1, x),
        lambda: 0 < x < 1,
        lambda: Term("unheard of", x),
        lambda: setattr(x, "op", "true"),
        lambda: Symbol("1 - 1 + y"),
        lambda: Symbol("2"),
        lambda: Symbol("n#123"),
        lambda: Symbol("log", (REAL,)),
        lambda: Symbol("f'", (REAL,)),
        lambda: Statement(then=Symbol("s_1")() > s(1)),
        lambda: Statement(then=fresh("a", REAL) < fresh("a", REAL)),
        lambda: Statement(then=x == Symbol("x", (), INTEGER)()),
        lambda: Statement(then=x == x, where=[Definition("0", [], x)]),
    ],
)
def test_an_ill_formed_term_is_refused(build):
    with pytest.raises(Refused):
        build()


def test_a_substitution_captures_no_variable():
    larger = exists(y, y > x)
    assert same(substitute(larger, {x.symbol: y}), exists(t, t > y))
    assert same(substitute(for_all(y, f(y) > 0), {f: function(t, t * y)}), for_all(x, x * y > 0))
    assert same(pickle.loads(pickle.dumps(larger)), larger)


def test_an_assumption_stays_until_it_is_discharged():
    with pytest.raises(Refused):
        kernel.assume(x)
    derived = kernel.solve(x > -1, kernel.assume(x > 0))
    with pytest.raises(Refused):
        accept([x > -1], [derived])
    with pytest.raises(Refused):
        accept([implies(x > 1, x > -1)], [kernel.discharge(derived, x > 1)])
    accept([implies(x > 0, x > -1)], [kernel.discharge(derived, x > 0)])
    with pytest.raises(Refused):
        accept([implies(x > 0, x > 1)], [kernel.discharge(derived, x > 0)])


def test_modus_ponens_takes_just_the_premises_of_the_implication():
    rule, positive = kernel.assume(implies(x > 0, y > 0, FALSE)), kernel.assume(x > 0)
    for premises in ([], [positive], [positive, positive]):
        with pytest.raises(Refused):
            kernel.modus_ponens(rule, *premises)
    with pytest.raises(Refused):
        kernel.modus_ponens(kernel.assume((x > 0) | FALSE), positive)


def test_a_disjunct_is_no_conjunct():
    with pytest.raises(Refused):
        kernel.conjunct(kernel.assume(TRUE | FALSE), 1)


def test_what_was_assumed_of_a_variable_is_not_true_of_all():
    with pytest.raises(Refused):
        kernel.generalise(kernel.assume(x > 0), x)
    with pytest.raises(Refused):
        kernel.generalise(kernel.solve(TRUE), term(1))


def test_specialising_keeps_to_the_sort():
    whole = kernel.generalise(kernel.solve((n <= 0) | (n >= 1)), n)
    with pytest.raises(Refused):
        kernel.specialise(whole, Fraction(1, 2))
    with pytest.raises(Refused):
        kernel.specialise(kernel.assume(exists(x, x > 0)), 0)


def test_instantiating_keeps_to_sorts_and_spares_assumptions():
    with pytest.raises(Refused):
        kernel.instantiate(kernel.assume(x > 0), {x.symbol: term(-1)}, {})
    with pytest.raises(Refused):
        kernel.instantiate(kernel.solve((n <= 0) | (n >= 1)), {n.symbol: x}, {})
    with pytest.raises(Refused):
        kernel.instantiate(kernel.solve((n <= 0) | (n >= 1)), {}, {INTEGER: REAL})
    for infinite in (INTEGER, REAL, POINT):
        with pytest.raises(Refused):
            kernel.instantiate(kernel.textbook(facts.FINITE_MAXIMUM.name), {}, {INDEX: infinite})
    kernel.instantiate(kernel.textbook(facts.FINITE_MAXIMUM.name), {}, {INDEX: Sort("A", "finite")})


def test_a_counterexample_is_no_arbitrary_value():
    with pytest.raises(Refused):
        kernel.choice(x > 0)
    assert not follows(for_all(x, x > 0), kernel.choice(for_all(x, x > 0)))
    each = kernel.assume(for_all(x, exists(y, y > x)))
    assert not follows(exists(y, for_all(x, y > x)), each)


def test_functions_that_agree_at_a_point_are_not_the_same():
    rule = kernel.extensionality(function(k, g(k)), function(k, g(j)))
    assert not follows(sum_over(k, g(k)) == sum_over(k, g(j)), rule)
    with pytest.raises(Refused):
        kernel.extensionality(function(k, g(k)), function(x, x))
    assert not follows(sum_over(k, x * g(k)) == sum_over(k, y * g(k)))
    assert follows(sum_over(k, x * g(k)) == sum_over(k, y * g(k)), kernel.assume(x == y))


def test_induction_needs_integers_a_start_and_a_step():
    with pytest.raises(Refused):
        kernel.induction(function(x, x != Fraction(1, 2)), term(0))
    with pytest.raises(Refused):
        kernel.induction(function(n, n > 0), term(Fraction(1, 2)))
    for false in (n > 1, n < 2):
        rule = kernel.induction(function(n, false), term(1))
        assert not follows(for_all(n, n >= 1, false), rule)


def test_a_recursion_says_nothing_before_its_start():
    with pytest.raises(Refused):
        kernel.recursive_definition(s(1))
    rule = kernel.recursive_definition(recursion(2, n, t, t * t, 1))
    steps = [kernel.specialise(kernel.conjunct(rule, 1), i) for i in (0, 1)]
    assert follows(recursion(2, n, t, t * t, 2) == 4, rule, *steps)
    assert not follows(recursion(2, n, t, t * t, 0) ** 2 == 2, rule, *steps)


def test_the_definition_of_a_limit_gives_no_wrong_limit():
    with pytest.raises(Refused):
        kernel.limit_definition(x > 0)
    right, wrong = (kernel.limit_definition(tends_to(n, 3, L)).formula.args[1] for L in (3, 2))
    Grounds([], [term(1)], rounds=3).deduce(right)
    with pytest.raises(Refused):
        Grounds([], [term(1)], rounds=3).deduce(wrong)


@pytest.mark.parametrize(
    ("formula", "value", "condition"),
    [
        (1 / t, -1 / (x * x), x != 0),
        (log(t), 1 / x, x > 0),
        (t**y, y * x**y / x, x > 0),
        (t * f(t), f(x) + x * y, has_slope(t, f(t), y, x)),
        (exp(f(2 * t)), 2 * y * exp(f(2 * x)), has_slope(t, f(t), y, 2 * x)),
    ],
)
def test_a_derivative_needs_its_side_conditions(formula, value, condition):
    assert follows(has_slope(t, formula, value, x), kernel.assume(condition))
    assert not follows(has_slope(t, formula, value, x))
    assert not follows(has_slope(t, formula, value + 1, x), kernel.assume(condition))


@pytest.mark.parametrize(
    "formula", [abs(t), integral(u, t), Symbol("h", (REAL, REAL))(t, t), slope(y, t * y, t)]
)
def test_there_is_no_rule_to_differentiate(formula):
    with pytest.raises(Refused):
        kernel.derivative(function(t, formula), x)


def test_only_a_listed_fact_is_taken_on_trust():
    with pytest.raises(Refused):
        kernel.textbook("1 = 2")
    with pytest.raises(TypeError):
        facts.FACTS["1 = 2"] = facts.TextbookFact("1 = 2", Statement(then=FALSE))


def test_an_identity_keeps_its_divisors():
    assert same(kernel.identity(x / x, term(1)).formula, implies(x != 0, x / x == 1))
    assert same(kernel.identity(1 / (1 / x), x).formula.args[0], x != 0)
    for left, right in ((x + 1, x), ((x - x) / (x - x), term(1)), (f(x), f(y))):
        with pytest.raises(Refused):
            kernel.identity(left, right)


@pytest.mark.parametrize("algebraic", [False, True])
@pytest.mark.parametrize(
    "goal",
    [
        term(1) == 2,
        x / x == 1,
        term(1) / 0 == 0,
        term(0) / 0 == 0,
        term(1) / 0 == term(2) / 0,
        term(1) / 2 == 0,
        n / 2 * 2 != 1,
        x * x > 0,
        exp(log(x)) == x,
        j == k,
        j != k,
        integrable(u, 1),
        -(x - y) == -x - y,
        implies(implies(FALSE, FALSE), FALSE),
    ],
)
def test_the_solver_refuses_what_is_not_valid(goal, algebraic):
    with pytest.raises(Refused):
        kernel.solve(goal, algebraic=algebraic)


def test_a_solver_that_gives_up_has_shown_nothing(monkeypatch):
    true = implies(x * x + y * y <= 1, x * y <= Fraction(1, 2))
    kernel.solve(true, algebraic=True)
    monkeypatch.setattr(solver, "_WORK", 1)
    monkeypatch.setattr(solver, "answer", solver.answer.__wrapped__)  # which remembers nothing
    with pytest.raises(Refused, match="gave up"):
        kernel.solve(true, algebraic=True)


def test_a_script_depends_on_its_step_alone():
    def script(variable):
        return kernel.solve(f(variable) * f(variable) >= 0).script

    assert script(x) == script(y)


def theorem_of(then, example=None, argument=lambda proof: None, **given):
    return Theorem("trial", Statement(given=given, then=then), argument, example)


def test_a_statement_does_not_change_with_the_dict_that_it_was_given():
    given = {"positive": x > 0}
    statement = Statement(given=given, then=x > 1)
    given["large"] = x > 2
    with pytest.raises(Refused):
        Theorem("trial", statement, lambda proof: None).sequent()
    with pytest.raises(TypeError):
        del facts.SUM_MONOTONE.statement.given["ordered"]


def test_contradictory_hypotheses_have_no_example():
    for example in (None, Example({"x": 0}), Example({})):
        vacuous = theorem_of(FALSE, example, low=x < 0, high=x >= 0)
        vacuous.sequent()
        with pytest.raises(Refused):
            vacuous.satisfied()
    assert theorem_of(TRUE, Example({"x": 0}), range=chain(0, "<=", x, "<", 1)).satisfied()


@pytest.mark.parametrize(
    ("hypothesis", "example"),
    [
        (for_all(k, k != j), Example({"j": 3}, {INDEX: 2})),
        (for_all(k, k != j), Example({"j": 1}, {INDEX: 0})),
        (for_all(k, k != j), Example({"j": k}, {INDEX: 1})),
        (2 * n == 1, Example({"n": Fraction(1, 2)})),
        (x > x, Example({"x": 0}, {}, lambda proof, name: [Step("", kernel.assume(FALSE))])),
    ],
)
def test_an_example_cannot_cheat(hypothesis, example):
    with pytest.raises(Refused):
        theorem_of(TRUE, example, only=hypothesis).satisfied()


def test_a_proof_cannot_keep_an_assumption_of_a_block():
    def leak(proof):
        with proof.let(assuming=FALSE):
            inside = proof.have(x > x)
        proof.have(x > x, inside)

    with pytest.raises(Refused, match="assumption"):
        theorem_of(x > x, argument=leak).sequent()


def test_theorems_cannot_cite_each_other_in_a_circle():
    first = theorem_of(FALSE, argument=lambda proof: proof.use(second))
    second = theorem_of(FALSE, argument=lambda proof: proof.use(first))
    with pytest.raises(Refused, match="circle"):
        first.sequent()


def test_sums_are_compared_only_where_every_term_is():
    def argument(proof):
        proof.termwise(proof.goal, "one")

    with pytest.raises(Refused):
        theorem_of(sum_over(k, g(k)) >= 0, None, argument, one=g(j) >= 0).sequent()
    h = Symbol("h", (POINT,))
    with pytest.raises(Refused, match="integrable"):
        theorem_of(integral(u, h(u)) >= 0, None, argument, one=for_all(u, h(u) >= 0)).sequent()
    theorem_of(sum_over(k, when(g(k) > 0, g(k))) >= 0, None, argument, one=TRUE).sequent()
