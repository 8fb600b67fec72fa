"""Models on disk: the folder, its model card, and the Hugging Face hub."""
