"""The statements of both papers, and the machinery that judges them or a claim of your own."""

from proofs_check.claims.claim import Claim, Verdict, check, compare, require

__all__ = ["Claim", "Verdict", "check", "compare", "require"]
