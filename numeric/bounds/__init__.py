"""The matrix B of likelihood-ratio bounds, and what Section 3 draws from it."""
