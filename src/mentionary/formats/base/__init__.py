"""What the readers share: lines, tables, workbooks, JSON and XML."""
