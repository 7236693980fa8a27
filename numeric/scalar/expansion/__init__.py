"""The expansion of y_n for a map with a power series at 0."""
