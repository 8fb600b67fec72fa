"""Documents and their annotations, one module a format."""
