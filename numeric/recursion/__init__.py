"""The recursion (2.3), for any number of hypotheses. `solve` is the way in."""
