"""Signing between real processes. `deal.py` is the way in; each party starts without its imports."""
