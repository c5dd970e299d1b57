"""Turning raw timings into profiles: reading them, taking them, and checking their quality."""
