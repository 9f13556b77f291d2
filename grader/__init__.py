"""Auto-graded linear regression exercises, with an answer key that SymPy derives."""
