"""Outcomes and the answer key in, verdicts out: compare, diagnose, score."""
