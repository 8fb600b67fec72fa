"""Plumbing that knows nothing of mentions: files, chunks, extras, progress, vectors, ONNX."""
