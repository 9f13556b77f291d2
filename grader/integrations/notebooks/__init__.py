"""Notebooks for students: the lesson, and checks of the functions in a running kernel."""
