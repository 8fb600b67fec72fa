"""Scoring predictions against gold documents. Every score is in percent."""
