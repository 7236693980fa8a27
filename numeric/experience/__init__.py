"""Fabian and Špaček's process: Bayes decisions under a prior that is learnt from experience."""
