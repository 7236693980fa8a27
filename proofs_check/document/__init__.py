"""What there is to say, in no format: formulas, prose and tables."""
