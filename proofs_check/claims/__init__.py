"""The statements of both papers, and the machinery that judges them or a claim of your own."""
