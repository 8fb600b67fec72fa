"""Plumbing that knows nothing of mentions: files, streams, progress, workers, ONNX, devices."""
