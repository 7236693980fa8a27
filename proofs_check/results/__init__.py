"""The public calls, one to a command, with their typed results."""
