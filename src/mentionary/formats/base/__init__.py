"""What the readers share: decoding, numbered lines, tables, workbooks, JSON and XML."""
