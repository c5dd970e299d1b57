"""A DataFrame in, a Figure out."""
