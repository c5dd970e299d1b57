"""A data file and a module a paper.

Each block of the data file names a function of the module. The function takes a cell's row and
column, and returns the computed value in the paper's unit, or every reading of it. A module may
also have `exhibits()`, which yields the paper's figures.
"""
