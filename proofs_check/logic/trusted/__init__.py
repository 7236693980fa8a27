"""What a reader must audit to trust `proved`: terms, facts, the rules, and what they call."""
