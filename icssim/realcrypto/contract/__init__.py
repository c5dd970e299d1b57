"""A signed contract, its certificates and its file, and the check that settles it."""
