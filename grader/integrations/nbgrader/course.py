"""A course, configured just as nbgrader's own commands would find it from its folder."""

import logging
import sys
from contextlib import chdir
from pathlib import Path
from typing import Literal

from nbgrader.apps.autogradeapp import AutogradeApp
from nbgrader.converters import Autograde

from grader.errors import KitError


class Course:
    def __init__(self, folder: Path, assignment: str) -> None:
        if not assignment.strip() or assignment[0] == "." or set(assignment) & set("+*?[]/\\"):
            raise KitError(
                f"nbgrader cannot call an assignment `{assignment}`. Use a name like `hw1`."
            )
        app = AutogradeApp(log_level=logging.CRITICAL, raise_config_file_errors=True)
        imports = list(sys.path)
        try:
            with chdir(folder):
                app.initialize([])
                app.coursedir.assignment_id = assignment
                # It is never started: it holds the settings, and knows the folders.
                self.autograde = Autograde(coursedir=app.coursedir, parent=app)
                self.root = Path(app.coursedir.root)
        except (Exception, SystemExit) as error:  # the configuration is a program
            raise KitError(
                f"The nbgrader configuration of `{folder}` fails ({type(error).__name__}: "
                f"{error}). Correct nbgrader_config.py."
            ) from None
        finally:
            # A course's plugins can still be imported, but its files hide no library.
            sys.path[:] = imports + [each for each in sys.path if each not in imports]
        self.name, self.settings = assignment, app.coursedir
        self.source = self._folder(self.settings.source_directory, ".")

    def submitted(self, student: str) -> Path:
        return self._folder(self.settings.submitted_directory, student)

    def autograded(self, student: str) -> Path:
        return self._folder(self.settings.autograded_directory, student)

    def misfiled(self) -> list[str]:
        """Those whose work lies beside its folder, or in one that is spelt in another case."""
        found = []
        for student in sorted({*self.students("*")} - {*self.students()}):
            beside = (each.name for each in self.submitted(student).parent.glob("*"))
            if any(name.partition(".")[0].lower() == self.name.lower() for name in beside):
                found.append(student)
        return found

    def students(self, assignment: str | None = None) -> list[str]:
        """Those who handed something in, and whom the configuration does not exclude."""
        step = self.settings.submitted_directory
        pattern = self._folder(step, self.settings.student_id, assignment)
        template = self.submitted("\0").parts
        position = next(index for index, part in enumerate(template) if "\0" in part)
        before, _, after = template[position].partition("\0")
        folders = Path(*template[:position]).glob(str(Path(*pattern.parts[position:])))
        found = {
            folder.parts[position].removeprefix(before).removesuffix(after)
            for folder in folders
            if (assignment or folder.is_dir()) and not folder.parts[position].startswith(".")
        }
        return sorted(found - set(self.settings.student_id_exclude.split(",")))

    def run_hook(self, when: Literal["pre", "post"], student: str) -> None:
        self.autograde.notebooks = sorted(map(str, self.submitted(student).glob("*.ipynb")))
        with chdir(self.root):
            getattr(self.autograde, f"run_{when}_convert_hook")()

    def _folder(self, step: str, student: str, assignment: str | None = None) -> Path:
        return Path(self.settings.format_path(step, student, assignment or self.name))
