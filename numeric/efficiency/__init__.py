"""Rukhin's Section 4: the exponential family, Sakrison's rule, its exponent and its risk."""
