"""The appendix: Lemmas A.1 to A.4."""
