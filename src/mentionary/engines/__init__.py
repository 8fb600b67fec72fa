"""Tagging files in chunks, here or on Ray, so that a killed run can resume."""
