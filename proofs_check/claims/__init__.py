"""The statements of both papers, and the machinery that judges them."""
