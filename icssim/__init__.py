"""Time and energy of multi-party signing protocols on given devices and links.

These names are the whole public API; the modules behind them may change.
"""

import lazy_loader

# The names stand in `__init__.pyi`. Each is imported on first use, so that the command line starts quickly.
__getattr__, __dir__, __all__ = lazy_loader.attach_stub(__name__, __file__)
