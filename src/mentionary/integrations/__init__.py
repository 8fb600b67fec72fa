"""Mentionary inside other tools."""
