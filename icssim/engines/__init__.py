"""Executing a task graph: what each task costs, in which order, on which draws, in SimPy or in NumPy."""
