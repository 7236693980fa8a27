"""SymPy at work: its arithmetic, derivations and certificates."""
