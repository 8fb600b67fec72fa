"""Growing the list: the names that it lacks, and what the user decides about them."""
