"""Many steps of (2.3) at once, for discrete hypotheses."""
