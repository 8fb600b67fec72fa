"""The `pointer` method: a linker that is trained for one cast, and learns a vector for each."""
