"""The page and the API. This is the only place that imports FastAPI."""
