"""The whole check as a folder: tables, figures, and a LaTeX document that includes them."""
