"""The distributions, one family to a file, and the notation that names them."""
