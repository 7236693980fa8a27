"""Workers are forked only where that is safe, and behave alike when they are spawned."""

import multiprocessing
import os
import re
import subprocess
import sys
import threading

import pytest

from proofs_check import Claim, Model, check, finite_models, relate, verify
from proofs_check.claims import workers


def claim(id, action):
    return Claim(id=id, test=lambda *_: action(), instances=[1])


@pytest.mark.parametrize("platform", ["darwin", "win32"])
def test_only_linux_forks(platform, monkeypatch):
    monkeypatch.setattr(threading, "active_count", lambda: 1)
    monkeypatch.setattr(sys, "platform", "linux")
    assert workers.can_fork()
    monkeypatch.setattr(sys, "platform", platform)
    assert not workers.can_fork()


@pytest.fixture
def another_thread(monkeypatch):
    monkeypatch.setattr(os, "fork", lambda: pytest.fail("it forked"))
    done = threading.Event()
    (thread := threading.Thread(target=done.wait)).start()
    yield
    done.set()
    thread.join()


def test_spawned_workers_judge_any_claim_and_stop_a_hang_in_c(another_thread):
    parent, lock = os.getpid(), threading.Lock()
    model = Model("bernoulli(1/2)", "bernoulli(4/5)")
    own = Claim(
        id="own",
        test=lambda _, m: relate("", m.priors[0], "<", "", 0),
        instances=[model],
        search=finite_models(),
    )
    result = verify(
        claim("hangs", lambda: re.match("(a+)+b", "a" * 99)),
        "eq-3.8",
        own,
        claim("elsewhere", lambda: check(os.getpid() != parent, "in a worker")),
        claim("unpicklable", lambda: check(not lock.locked() and os.getpid() == parent, "here")),
        jobs=1,
        timeout=1,
    )
    assert [j.verdict for j in result] == ["undecided", "refuted", "refuted", *["supported"] * 2]
    assert result["hangs"].finding.error == "ran out of time after 1 s"
    assert result["own"].counterexample.model == model
    assert not multiprocessing.active_children()


SCRIPT = """
import os, threading
from proofs_check import Claim, check, verify

print("started", flush=True)
threading.Thread(target=threading.Event().wait, daemon=True).start()
parent = os.getpid()
def test(formula, instance):
    return check(os.getpid() != parent, "in a worker")
print(verify(Claim(id="own", test=test, instances=[1]), jobs=1).passed)
"""


def test_a_spawned_worker_does_not_run_the_script_again_or_warn(tmp_path):
    (script := tmp_path / "script.py").write_text(SCRIPT)
    line = [sys.executable, "-W", "error::DeprecationWarning", script]
    run = subprocess.run(line, capture_output=True, text=True, timeout=120, check=True)
    assert (run.stdout, run.stderr) == ("started\nTrue\n", "")
