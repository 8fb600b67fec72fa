"""What the words and turns of a conversation say about people, before any model is asked."""
