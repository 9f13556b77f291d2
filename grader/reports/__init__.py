"""Verdicts, stubs and derivations, rendered for people."""
