"""Formulas held exactly: what cancels, where the sign changes, and how the ends behave."""
