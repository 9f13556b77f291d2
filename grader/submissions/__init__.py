"""From files, folders, zips and notebooks to the code of each student that is worth running."""

from grader.submissions.selection import select_program
from grader.submissions.students import Handin, find_students
from grader.submissions.work import Work, read_work

__all__ = ["Handin", "Work", "find_students", "read_work", "select_program"]
