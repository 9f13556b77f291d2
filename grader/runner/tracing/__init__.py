"""Runs an answer on unknowns, in the child, and records its arithmetic as plain data.

The record is true of every input of that size if the code cannot tell that it is being traced.
So it can learn nothing about an unknown, and can reach only what is listed in `tools`.
"""
