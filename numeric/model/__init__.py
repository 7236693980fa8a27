"""Hypotheses with their priors, model files, and likelihood ratios."""
