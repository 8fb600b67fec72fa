"""References to listed things: "it", "they", "this one" and "the device"."""
