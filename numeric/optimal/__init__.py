"""The best rule that remembers one decision, and may vary with the step and the horizon."""
