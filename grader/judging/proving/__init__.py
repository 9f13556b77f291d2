"""Proving that a passing answer equals the derived formula, for all inputs of one size."""
