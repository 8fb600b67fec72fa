"""Training TEDC's entailment model, alone or as an NLI reranker."""
