"""Self-contained HTML reports: a page for each student, and one for the class."""

import hashlib
import re
import unicodedata
from collections import Counter
from collections.abc import Iterable
from pathlib import Path
from urllib.parse import quote

from jinja2 import Environment
from markupsafe import Markup, escape

from grader.course.results import Results
from grader.files import write_whole
from grader.judging.mistakes import MISTAKES
from grader.language import _, current_language
from grader.reports import summaries
from grader.reports.templating import templates_of
from grader.tables import numeral
from grader.text import printable, where

CLASS_PAGE = "class-report.html"
STUDENT_PAGES = "student-reports"

_SIGNATURE = '<meta name="generator" content="linreg-kit">'
_SAFE_NAME = re.compile(r"(?!(con|prn|aux|nul|com\d|lpt\d) *(\.|$))\w[\w .@-]{0,59}", re.IGNORECASE)


def write_reports(results: Results, folder: Path) -> Path:
    """Write every page, remove those of students who are gone, and return the class's page."""
    templates = page_templates()
    chapters = summaries.chapters(results.exercises)
    names = page_names(results.students)
    student_page = templates.get_template("student.html")
    for student, record in results.students.items():
        page = student_page.render(
            assignment=results.assignment,
            student=student,
            record=record,
            findings=summaries.findings(record),
            chapters=chapters,
        )
        write_whole(folder / STUDENT_PAGES / names[student], printable(page))
    _remove_stale(folder / STUDENT_PAGES, set(names.values()))
    page = templates.get_template("class.html").render(
        results=results,
        chapters=chapters,
        scores=summaries.scores(results),
        outcomes=summaries.outcomes(results),
        common_mistakes=summaries.common_mistakes(results),
        links={student: f"{STUDENT_PAGES}/{quote(name)}" for student, name in names.items()},
    )
    write_whole(folder / CLASS_PAGE, printable(page))
    return folder / CLASS_PAGE


def page_names(students: Iterable[str]) -> dict[str, str]:
    """A file name for each id that every system accepts, and tells from all the others."""
    folded = {student: unicodedata.normalize("NFKC", student).casefold() for student in students}
    alike = Counter(folded.values())
    return {
        student: (student if alike[key] == 1 and _SAFE_NAME.fullmatch(student) else _slug(student))
        + ".html"
        for student, key in folded.items()
    }


def _slug(student: str) -> str:
    digest = hashlib.sha256(student.encode(errors="surrogatepass")).hexdigest()
    return "-".join(re.findall(r"\w+", student[:40]) or ["student"]) + "~" + digest[:12]


def _remove_stale(folder: Path, current: set[str]) -> None:
    # A disk that ignores case may keep a current page under an older spelling of its name.
    by_key = {unicodedata.normalize("NFC", name).casefold(): name for name in current}
    for path in folder.glob("*.html"):
        if path.name in current or not path.is_file():
            continue
        twin = by_key.get(unicodedata.normalize("NFC", path.name).casefold())
        is_current = twin is not None and path.samefile(folder / twin)
        if not is_current and _SIGNATURE.encode() in path.read_bytes():
            path.unlink()


def page_templates() -> Environment:
    templates = templates_of("grader.reports")
    templates.filters.update(prose=prose, points=_points, where=where)
    templates.globals.update(
        _=_, language=current_language(), signature=Markup(_SIGNATURE), MISTAKES=MISTAKES
    )
    return templates


def prose(text: str) -> Markup:
    """Text in which `backticks` mark code."""
    return Markup(re.sub(r"`([^`\n]+)`", r"<code>\1</code>", str(escape(text))))


def _points(value: float | None) -> str:
    return "–" if value is None else numeral(value, decimals=2)
