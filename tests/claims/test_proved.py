"""`proved` is the kernel's word, about the statement that is shown."""

import json
from dataclasses import replace

import pytest

from proofs_check import Claim, check, explain, verify
from proofs_check.claims.catalogue import catalogue
from proofs_check.claims.framework.judge import judge
from proofs_check.cli.app import run
from proofs_check.document import formula
from proofs_check.logic import Example, Reading, Statement, Theorem, facts, variables
from proofs_check.logic.trusted import solver
from proofs_check.logic.trusted.terms import term
from tests.second_opinion import cvc5_answer

LEMMA = catalogue()["lemma-A.1"]
x, y = variables("x y")


def own(then, example=None, argument=lambda proof: None, **given):
    return Claim(
        id="own", proof=Theorem("own", Statement(given=given, then=then), argument, example)
    )


def test_that_one_is_two_is_not_proved():
    trusting = Claim(
        id="own", statement="1 = 2", proof=lambda _: check(True, "trust me"), proved_for="all"
    )
    (judgement,) = verify(trusting)
    assert judgement.verdict == "supported"
    assert "no whole proof" in str(judgement.evidence)
    assert "trust me" in str(judgement.evidence)
    assert judge(own(term(1) == 2)).verdict == "undecided"
    assert judge(own(term(1) == 1)).verdict == "proved"


@pytest.mark.parametrize("change", [{"statement": formula("y_n -> 1/2")}, {"hypotheses": "None."}])
@pytest.mark.parametrize("id", ["lemma-A.1", "theorem-2.1-corrected"])
def test_a_statement_cannot_be_swapped(id, change):
    finding = judge(replace(catalogue()[id], test=None, **change))
    assert finding.verdict == "undecided"
    assert "statement shown" in finding.proof.refusal


def test_nothing_is_proved_vacuously():
    assert judge(own(x == 2, Example({"x": 0}), low=x < 0, high=x >= 0)).verdict == "undecided"
    assert judge(own(x == 0, Example({"x": 0}), low=x <= 0, high=x >= 0)).verdict == "proved"


@pytest.mark.parametrize(("case", "verdict"), [(1, "proved"), (-1, "undecided")])
def test_a_listed_case_must_meet_the_stated_hypotheses(case, verdict):
    claim = replace(
        own(x > -1, Example({"x": 1}), positive=x > 0),
        test=lambda _, case: check(True, "a test of something else"),
        instances=[case],
        reading=lambda case: Reading({"x": case}),
    )
    assert judge(claim).verdict == verdict


def test_a_hang_in_the_solver_is_undecided():
    def argument(proof):
        solver._WORK = 0  # no limit, in the worker
        a, b, c = variables("a b c", facts.n.sort)
        proof.have(a**3 + b**3 + c**3 != 33)

    claim = own(term(1) == 1, argument=argument)
    (judgement,) = verify(claim, timeout=1)
    assert judgement.verdict == "undecided"
    assert "ran out of time" in str(judgement.evidence)


def test_explain_gives_numbered_steps_and_the_facts():
    shown = json.loads(explain("lemma-A.1").render("json"))
    assert [int(row["step"]) for row in shown["proof"]] == list(range(1, len(shown["proof"]) + 1))
    assert shown["proof"][-1]["line"] == shown["statement"] == str(LEMMA.statement)
    assert facts.INTEGRAL_MONOTONE.name in [row["name"] for row in shown["facts"]]


def test_the_certificates_are_whole_scripts(tmp_path, capsys):
    folder = tmp_path / "steps"
    command = [
        "verify",
        "lemma-A.1",
        "theorem-3.1",
        "--certificates",
        str(folder),
        "--format",
        "json",
    ]
    assert run(command) == 0
    proved, refuted = json.loads(capsys.readouterr().out)["claims"]
    assert facts.SUM_ORDER.name in proved["facts"]
    assert refuted["facts"] == []
    scripts = sorted(folder.glob("*/*"))
    assert scripts[0] == folder / "lemma-A.1" / "001.smt2"
    assert {cvc5_answer(path.read_text()) for path in scripts} == {"unsat"}
    assert run(command) == 2
    assert sorted(folder.glob("*/*")) == scripts


def test_cvc5_does_not_confirm_what_is_false():
    assert cvc5_answer(solver.script(x * y > 0, [x > 0], algebraic=True)) == "sat"


def test_an_id_does_not_lead_out_of_the_folder():
    paths = verify(replace(own(x * x >= 0), id="../up")).certificates()
    assert list(paths) == ["%2E%2E%2Fup/001.smt2"]


def test_the_table_is_grouped_by_section_for_people_alone():
    result = verify("eq-3.4*", "eq-A.2")
    before, after = result.render().split("Rukhin, Appendix")
    assert "Section 3" in before
    assert "eq-A.2" in after
    assert "eq-3.4-sharp" not in after
    assert len(json.loads(result.render("json"))["claims"]) == len(result.claims)


def test_a_refutation_that_nobody_expected_is_a_finding():
    claim = Claim(id="own", test=lambda _, case: check(False, "it fails"), instances=[1])
    text = verify(claim).render()
    assert "a finding" in text
    assert "UNEXPECTED" not in text + explain(claim).render()
    assert "UNEXPECTED" in verify(replace(claim, expected="supported")).render()


def test_a_caption_or_a_transposition_keeps_the_verdicts_in_one_table():
    result = verify("eq-3.4*", "eq-A.2")
    assert "\\caption{My verdicts" in result.styled(caption="My verdicts").render("latex")
    assert "eq-A.2" in result.styled(transpose=True).render()
