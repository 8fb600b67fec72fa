"""Training the tagger and the resolvers of the `people` model, over a frozen encoder."""
