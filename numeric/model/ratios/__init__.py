"""The likelihood ratio of two distributions: its monotone pieces, crossings and infimum."""
