"""Documents as HTML, for the page, the report and Jupyter alike. It needs no extra."""
