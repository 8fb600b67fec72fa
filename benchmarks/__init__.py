"""One module a table: `python -m benchmarks.NAME --data DIR`."""
