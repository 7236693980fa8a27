"""Section 2: the recursion, its limit and its rates."""
