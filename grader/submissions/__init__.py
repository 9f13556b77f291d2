"""From files, folders, zips and notebooks to the code of each student that is worth running."""

from grader.submissions.selection import select_program
from grader.submissions.work import Work, read_work

__all__ = ["Work", "read_work", "select_program"]
