"""Formulas in x: reading them, their signs and tails, and their integrals."""
