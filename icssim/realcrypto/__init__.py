"""Contracts and certificates, and executing a task graph with them."""
