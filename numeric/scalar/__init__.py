"""Symmetric pairs and bare maps, for which the recursion is y -> psi(y)."""
