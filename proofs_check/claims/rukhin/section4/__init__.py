"""Section 4: the rule that stores a vector."""
