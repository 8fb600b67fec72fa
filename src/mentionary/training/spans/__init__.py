"""Training the span scorer."""
