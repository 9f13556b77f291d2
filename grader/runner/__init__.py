"""Calls a student's functions in a confined child, which knows no answer."""
