"""Plumbing that knows nothing of mentions: files, extras, progress, vectors and ONNX."""
