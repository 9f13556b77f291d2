"""Derivations and verdicts on claims, drawn for the terminal, the browser and the notebook."""
