"""Training TEDC's entailment model."""
