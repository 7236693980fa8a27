"""Every claim gets its expected verdict, and no check is one that cannot fail."""

import importlib
import pkgutil
from dataclasses import replace
from pathlib import Path

import pytest

from proofs_check.claims.beyond import BEYOND
from proofs_check.claims.catalogue import catalogue
from proofs_check.claims.framework.judge import judge
from proofs_check.claims.framework.judgement import Judgement
from proofs_check.claims.framework.trial import Status
from proofs_check.document import Math
from proofs_check.logic import Theorem
from proofs_check.render.catalogue_page import DEFINITIONS, NUMBERED, claims_page
from proofs_check.render.notation import Notation

CLAIMS = catalogue()
MUTANTS = {
    id: formula
    for module in pkgutil.iter_modules([str(Path(__file__).parent / "mutants")])
    for id, formula in importlib.import_module(
        f"tests.claims.mutants.{module.name}"
    ).MUTANTS.items()
}


def evidence(claim, finding):
    return Notation().cell(Judgement(claim, finding).evidence)


@pytest.mark.parametrize("id", CLAIMS)
def test_verdict(id):
    finding = judge(CLAIMS[id])
    assert finding.verdict == CLAIMS[id].expected, evidence(CLAIMS[id], finding)
    assert not [trial.text for trial in finding.having(Status.UNSETTLED)]
    if CLAIMS[id].test and finding.verdict == "proved":
        assert finding.held, "no instance meets the hypotheses"


@pytest.mark.parametrize("id", [id for id, c in CLAIMS.items() if c.test or callable(c.proof)])
def test_a_mutant_changes_the_verdict(id):
    claim = CLAIMS[id]
    finding = judge(claim.with_formula(MUTANTS[id]))
    assert finding.verdict != claim.expected, evidence(claim, finding)
    if finding.identities:
        assert finding.identities.status is not Status.HOLDS, "the checks ignore the formula"
    if finding.verdict == "undecided":  # which must come of a failed check, not of an error
        assert finding.identities or finding.having(Status.DOUBTFUL), evidence(claim, finding)


def test_no_module_of_claims_is_left_out():
    package = importlib.import_module("proofs_check.claims")
    names = [x.name for x in pkgutil.walk_packages(package.__path__, f"{package.__name__}.")]
    written = (c for name in names for c in getattr(importlib.import_module(name), "CLAIMS", ()))
    assert {claim.id for claim in written} == CLAIMS.keys(), "list it in claims/catalogue.py"


def test_no_mutant_is_left_over():
    assert MUTANTS.keys() <= CLAIMS.keys()


@pytest.mark.parametrize("id", CLAIMS)
def test_entry_is_complete(id):
    claim = CLAIMS[id]
    assert 0 < len(str(claim.summary)) <= 60
    assert claim.place.startswith(("Rukhin, ", "Fabian and Špaček, ", BEYOND))
    assert isinstance(claim.statement, Math)
    assert bool(claim.fault) == bool(claim.correction) == (claim.expected == "refuted")
    assert isinstance(claim.proof, Theorem) == (claim.expected == "proved")
    assert claim.kind or claim.proved_for or claim.expected != "supported"
    if claim.correction:
        assert claim.correction == f"{id}-corrected"
        assert CLAIMS[claim.correction].expected in ("proved", "supported")


def test_every_numbered_item_has_a_claim_or_is_a_definition():
    covered = {item for claim in CLAIMS.values() for item in claim.covers}
    assert covered | DEFINITIONS.keys() == {item for items in NUMBERED.values() for item in items}


def test_the_page_of_claims_is_current():
    page = Path(__file__).parents[2] / "docs" / "claims.md"
    assert page.read_text(encoding="utf-8") == claims_page(), (
        "run: python -m proofs_check.render.catalogue_page docs/claims.md"
    )


@pytest.mark.parametrize("id", ["theorem-3.1", "eq-3.7", "m-matrix", "lemma-A.2-lower"])
def test_the_search_refutes_a_claim_and_not_its_correction(id):
    claim, correction = (replace(CLAIMS[name], instances=()) for name in (id, f"{id}-corrected"))
    assert judge(claim, search=True).verdict == "refuted"
    finding = judge(correction, search=True, draws=20)
    assert finding.verdict == correction.expected
    assert finding.search.held >= 15


@pytest.mark.parametrize(
    "id", [id for id, c in CLAIMS.items() if c.search is not None and not c.fault]
)
def test_a_short_search_finds_nothing_against_a_true_claim(id):
    finding = judge(replace(CLAIMS[id], proof=None), search=True, draws=4)
    assert {trial.status for trial in finding.trials} <= {Status.HOLDS, Status.UNMET}
    assert finding.search.draws
