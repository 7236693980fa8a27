"""Judging other implementations: by their result files, or by asking them the vectors."""
