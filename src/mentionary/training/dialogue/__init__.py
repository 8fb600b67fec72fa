"""Training the finder and the linkers for conversations."""
