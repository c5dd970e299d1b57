"""What to simulate: gathered from a file and flags, validated once, and resolved into a frozen value."""

import lazy_loader

# Imported on first use, so that `--help` can read `keys` without pydantic.
__getattr__, __dir__, __all__ = lazy_loader.attach_stub(__name__, __file__)
