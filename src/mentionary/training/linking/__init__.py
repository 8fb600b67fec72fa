"""Training the linker for prose."""
