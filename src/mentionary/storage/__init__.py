"""Models on disk: the folder, its older formats, its model card, and the Hugging Face hub."""
