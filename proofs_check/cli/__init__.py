"""The `proofs-check` command: thin wrappers that import what they need when they run."""
