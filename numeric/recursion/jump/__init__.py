"""Many steps of (2.3) at once, for continuous hypotheses. See docs/internals/recursion.md."""
