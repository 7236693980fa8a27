"""Names for the entries of vectors and matrices, in the evidence."""


def label(letter: str, *indices: int) -> str:
    """Arguments count from 0, and names from 1."""
    return f"{letter}_{''.join(str(i + 1) for i in indices)}"
