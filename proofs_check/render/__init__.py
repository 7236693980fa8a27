"""One table type, its renderers, the figures and the report."""
