"""Many steps of (2.3) at once, for continuous hypotheses. docs/recursion.md has the argument."""
