"""Showing results: sections, their formats, and plots."""
