"""The computing half of proofs-check. It never imports SymPy, Typer or `proofs_check`."""
