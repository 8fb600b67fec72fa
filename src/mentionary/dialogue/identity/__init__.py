"""Who is who in a conversation: the names that are one person, and the ids that keep two apart."""
