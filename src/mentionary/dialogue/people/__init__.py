"""The `people` model: a tagger that finds mentions, and resolvers for people and for things."""
