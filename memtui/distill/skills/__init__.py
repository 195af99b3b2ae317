"""Finding procedures in past sessions, and drafting Skills from them."""
