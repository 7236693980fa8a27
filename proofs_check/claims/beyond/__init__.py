"""Results beyond the two papers: consistency for any m, and the best rule with one bit."""

BEYOND = "Beyond the papers"
