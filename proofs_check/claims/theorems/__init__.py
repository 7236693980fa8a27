"""Statements and their proofs, in the language of `proofs_check.logic`."""
