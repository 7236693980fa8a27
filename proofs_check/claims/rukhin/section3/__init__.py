"""Section 3: bounded likelihood ratios."""
