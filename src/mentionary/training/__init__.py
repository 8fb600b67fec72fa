"""Training. Nothing outside this package imports torch or transformers."""
