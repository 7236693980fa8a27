"""The commands verify and explain, and the processes behind them."""

import json
import multiprocessing
import os
import shlex
import signal
import subprocess
import sys
import time
from fractions import Fraction
from xml.etree import ElementTree

import pytest

from proofs_check import Claim, Model, Psi, check, explain, relate, verify
from proofs_check.claims.catalogue import catalogue
from proofs_check.document import model_arguments

E = "'bernoulli(1/2)' 'bernoulli(4/5)'"


def claim(id, action):
    return Claim(id=id, test=lambda *_: action(), instances=[1])


TRUE = claim("true", lambda: check(True, "fine"))


def test_json_gives_verdicts_versions_and_seeds(cli):
    run = cli("verify lemma-a.1 theorem-2.1 eq-2.3-simulated --format json")
    rows = run.json["claims"]
    assert [(row["id"], row["verdict"], row["expected"]) for row in rows] == [
        ("lemma-A.1", "proved", "proved"),
        ("theorem-2.1", "refuted", "refuted"),
        ("eq-2.3-simulated", "supported", "supported"),
    ]
    assert (run.status, run.json["seed"], rows[2]["seed"]) == (0, "0", "1994")
    assert dict(run.json["versions"]).keys() >= {"python", "sympy", "python-flint", "hypothesis"}


def test_the_table_fits_a_terminal_and_has_a_legend(cli, monkeypatch):
    monkeypatch.setattr("proofs_check.cli.output._terminal_width", lambda: 80)
    text = cli("verify 'lemma-A.1*' bernoulli-stopping-time-corrected").out
    assert max(map(len, text.splitlines())) <= 80
    assert "supported       0  true in every case and identity tried, which is not a proof" in text
    assert text.endswith("4 claims checked: every verdict is as expected.\n")


@pytest.mark.parametrize(
    ("line", "words"),
    [
        ("verify theorem3.1", "did you mean theorem-3.1"),
        ("verify bernoulli", "choose from bernoulli-stopping-time,"),
        ("explain lemma-A.2", "lemma-A.2-upper, lemma-A.2-lower"),
        (f"verify --search {E}", "not both"),
        ("verify --draws 5", "goes with --search"),
        ("verify --search --draws 0", "draws must be"),
        ("verify --jobs 0", "jobs must be"),
        ("verify --timeout nan", "timeout must be"),
        ("verify --model missing.toml", "missing.toml"),
        ("verify m.toml", "with --model"),
        ("explain", "one claim"),
        ("explain 'lemma*'", "one claim"),
    ],
)
def test_bad_input(cli, line, words):
    cli(line).refused(words)


def test_a_model_file_is_judged_by_the_claims_that_apply(cli, tmp_path):
    (path := tmp_path / "m.toml").write_text('hypotheses = ["bernoulli(1/2)", "bernoulli(4/5)"]')
    run = cli("verify --format json --model", path)
    verdicts = {row["id"]: (row["verdict"], row["expected"]) for row in run.json["claims"]}
    reasons = {row["id"]: row["reason"] for row in run.json["not_applicable"]}
    assert run.status == 0
    assert verdicts["theorem-3.1"] == ("refuted", None)
    assert verdicts["m-matrix"] == ("supported", None)  # false only from four hypotheses on
    assert verdicts["lemma-A.1"] == ("supported", "supported")  # one model is no proof
    assert "Assumption 1" in reasons["theorem-2.1"]
    assert not verdicts.keys() & reasons.keys()


@pytest.mark.parametrize(
    ("model", "refuted"),
    [
        ("normal(0,1) normal(1,1)", "lemma-A.2-lower"),
        ("normal(-30,1) normal(30,1)", "lemma-A.2-lower"),
        ("normal(0,1) normal(0.5,2) --prior 0.3,0.7", "lemma-A.1-strict"),  # it always decides 2
        ("normal(0,1) normal(1,2)", "eq-2.5"),  # at a fixed point that is never reached
        ("normal(0,1) normal(1,1) normal(2,1) normal(3,1) normal(4,1)", "eq-3.8"),
        ("laplace(0,1) laplace(1,1) laplace(3,1)", "eq-3.1"),  # by an equality of irrationals
        ("density((1+x)*2/3,0,1) uniform(0,1) --prior 0.45,0.55", "eq-A.6"),
        ("bernoulli(1e-9) bernoulli(2e-9)", "theorem-3.1"),
        ("poisson(2) poisson(2.5)", "theorem-2.1"),
        ("uniform(0,2) uniform(1,3) uniform(0,3) --ties split", "eq-3.8"),
        ("--psi 1-exp(-y) --y1 0.9", "lemma-A.2-lower"),
    ],
)
def test_every_claim_that_applies_to_a_model_is_settled(cli, model, refuted):
    run = cli(f"verify {model} --format json --jobs 1")
    assert not [row["evidence"] for row in run.json["claims"] if not row["passed"]]
    assert {row["id"]: row["verdict"] for row in run.json["claims"]}[refuted] == "refuted"
    assert run.status == 0


def test_a_numbered_item_stands_for_its_claims():
    assert [j.id for j in verify("Theorem 3.2", "(3.3)")] == ["eq-3.6", "eq-3.7", "theorem-3.1"]


@pytest.mark.parametrize("id", [id for id, claim in catalogue().items() if claim.fault])
def test_a_counterexample_can_be_given_on_the_command_line(cli, id):
    model = catalogue()[id].instances[0]
    words = model_arguments(model) if isinstance(model, Model | Psi) else []
    assert cli("verify --format json", id, *words).json["claims"][0]["verdict"] == "refuted"


def test_a_claim_that_is_named_and_does_not_apply_is_no_pass(cli):
    run = cli(f"verify theorem-2.1 {E} --format json")
    assert (run.status, run.json["claims"][0]["verdict"]) == (1, "undecided")
    run = cli(f"verify 'theorem-*' {E} --format json")
    assert run.status == 0
    assert "theorem-2.1" in [row["id"] for row in run.json["not_applicable"]]


def test_explain_shows_the_working_and_commands_that_repeat_it(cli):
    data = cli("explain lemma-A.1-strict --format json").json
    assert (data["verdict"], data["correction_verdict"]) == ("refuted", "proved")
    assert data["working"][-1]["line"] == "rho_2 = 3/4 = rho_1"
    for key in ("command", "counterexample_command"):
        again = cli(shlex.join(shlex.split(data[key])[1:]), "--format", "json")
        assert again.json["claims"][0]["verdict"] == "refuted"


def test_the_lower_envelope_fails_by_hand(cli):
    run = cli("explain lemma-A.2-lower --psi 'y - y^2' --y1 1/4")
    assert "y_3 = 39/256 < v_3 - u_3 = 61/400" in run.out


def test_a_users_own_claim_runs_on_a_users_own_model():
    def test(bound, model):
        return relate("the first prior", model.priors[0], "<=", "", bound)

    own = Claim(id="own", formula=Fraction(1, 2), test=test)
    fair, biased = (Model("poisson(1)", "poisson(2)", prior=w) for w in (None, "2/3,1/3"))
    assert verify(own, model=fair).passed
    result = explain(own, model=biased)
    assert (result.passed, result.command) == (False, None)
    assert result.judgement.counterexample.model == biased
    assert "the first prior = 2/3 > 1/2" in str(result)


def test_the_results_do_not_depend_on_the_processes():
    ids = "eq-2.3", "theorem-3.1", "eq-3.7", "lemma-A.1-strict"
    one, three = (verify(ids, search=True, draws=15, jobs=jobs).render("json") for jobs in (1, 3))
    assert one == three


@pytest.fixture(scope="module")
def mishaps():
    return verify(
        claim("raises", lambda: 1 / 0),
        claim("dies", lambda: os.kill(os.getpid(), signal.SIGKILL)),
        claim("hangs", lambda: time.sleep(60)),
        claim("bare", lambda: [True]),
        claim("<false>\0", lambda: check(False, "a & b")),
        TRUE,
        jobs=2,
        timeout=1,
    )


def test_a_crash_or_a_timeout_is_undecided_and_the_rest_carry_on(mishaps):
    assert [j.verdict for j in mishaps] == ["undecided"] * 4 + ["refuted", "supported"]
    errors = [j.finding.error for j in mishaps][:4]
    for error, words in zip(errors, ["ZeroDivision", "status -9", "time", "check()"], strict=True):
        assert words in error
    assert not mishaps.passed
    assert not multiprocessing.active_children()


def test_junit(mishaps, cli, tmp_path):
    suite = ElementTree.fromstring(mishaps.render("junit")).find("testsuite")
    assert [suite.get(key) for key in ("tests", "failures", "errors")] == ["6", "1", "4"]
    assert "a & b" in suite.find(".//failure").get("message")
    assert cli("verify lemma-A.1 --output", path := tmp_path / "out.xml").status == 0
    assert ElementTree.parse(path).find(".//testcase").get("name") == "lemma-A.1"


SCRIPT = """
import os, time
from proofs_check import verify
from proofs_check.claims.framework.claim import Claim

def wait(formula, instance):
    os.write(1, b"%d\\n" % os.getpid())
    time.sleep(60)

verify([Claim(id=id, test=wait, instances=[1]) for id in "abc"], jobs=2)
"""


def test_an_interrupt_of_a_script_with_no_main_guard_leaves_no_process(tmp_path):
    (script := tmp_path / "script.py").write_text(SCRIPT)
    with subprocess.Popen(
        [sys.executable, script],
        stdout=subprocess.PIPE,
        stderr=subprocess.DEVNULL,
        preexec_fn=lambda: signal.signal(signal.SIGINT, signal.SIG_DFL),
    ) as process:
        workers = {int(process.stdout.readline()) for _ in range(2)}
        process.send_signal(signal.SIGINT)
    assert len(workers) == 2
    for pid in workers:
        with pytest.raises(ProcessLookupError):
            os.kill(pid, 0)


def test_a_search_from_the_command_line_leaves_the_folder_empty(tmp_path):
    line = [sys.executable, "-m", "proofs_check", "verify", "eq-3.7", "--search", "--format=json"]
    run = subprocess.run(line, cwd=tmp_path, capture_output=True, check=True)
    (row,) = json.loads(run.stdout)["claims"]
    assert row["verdict"] == "refuted"
    assert 1 <= int(row["met_hypotheses"]) <= int(row["draws"])
    assert not list(tmp_path.iterdir())
