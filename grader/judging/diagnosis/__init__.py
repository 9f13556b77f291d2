"""Naming the mistake in a wrong answer, from its behaviour, its results and its code."""
