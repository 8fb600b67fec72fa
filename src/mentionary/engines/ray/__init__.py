"""The engine that runs on Ray Data."""
