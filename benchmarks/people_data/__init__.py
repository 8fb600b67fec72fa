"""The training data of the `people` model: its corpora, and the changes made to them."""
