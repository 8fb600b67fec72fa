"""Frozen models that find the names which a list lacks, before the span scorer is trained."""
