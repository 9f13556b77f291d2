"""Assignments, and grading a student or a class."""
