"""Protocols as task graphs: who does what, and what each task waits for. A graph knows no times."""
