"""Arithmetics, values with their errors, precision, limits and progress."""
