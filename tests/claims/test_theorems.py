"""Each proof refuses what is false, and a second solver confirms each of its steps."""

import importlib
import pkgutil
from dataclasses import replace
from pathlib import Path

import pytest

from proofs_check.claims.catalogue import catalogue
from proofs_check.claims.framework.judge import judge
from proofs_check.logic import Refused, Statement, Theorem
from tests.second_opinion import cvc5_answer

CLAIMS = catalogue()
PROVED = {id: claim for id, claim in CLAIMS.items() if isinstance(claim.proof, Theorem)}
_MODULES = [
    importlib.import_module(f"tests.claims.wrong.{module.name}")
    for module in pkgutil.iter_modules([str(Path(__file__).parent / "wrong")])
]
# For each proved claim, a false conclusion near its own. For each refuted one whose correction is
# proved, the printed conclusion or the whole printed statement, in the correction's symbols.
WRONG = {id: wrong for module in _MODULES for id, wrong in module.WRONG.items()}
REFUTED = {id: claim for id, claim in CLAIMS.items() if claim.correction in PROVED}


def assert_refused(theorem, wrong):
    theorem.sequent()
    statement = wrong if isinstance(wrong, Statement) else replace(theorem.statement, then=wrong)
    with pytest.raises(Refused):
        replace(theorem, statement=statement).sequent()


@pytest.mark.parametrize("id", PROVED)
def test_a_wrong_conclusion_is_refused(id):
    assert_refused(PROVED[id].proof, WRONG[id])


@pytest.mark.parametrize("id", REFUTED)
def test_the_printed_statement_fails_with_the_proof_of_its_correction(id):
    assert_refused(PROVED[REFUTED[id].correction].proof, WRONG[id])


def test_no_wrong_statement_is_left_over():
    assert WRONG.keys() <= PROVED.keys() | REFUTED.keys()


@pytest.mark.parametrize("id", PROVED)
def test_cvc5_confirms_every_solver_step(id):
    record = judge(replace(PROVED[id], test=None)).proof
    assert not record.refusal
    doubted = [script for script in record.scripts if cvc5_answer(script) != "unsat"]
    assert not doubted, doubted[0]
