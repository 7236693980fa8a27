"""Rukhin's paper. The files sort in its order; `sa` is the appendix."""
