"""What a check shows: the student page's markup, with the terminal's lines as its plain form."""

from functools import cache
from typing import Any

from jinja2 import Template

from grader.judging.verdict import Record, Verdict
from grader.language import _, current_language
from grader.reports import summaries, terminal
from grader.reports.pages import page_templates
from grader.reports.screen import BLANK, MAX_WIDTH, Line, Screen, unstyled
from grader.text import printable

Bundle = dict[str, str]  # by media type


def verdict_output(name: str, verdict: Verdict, remarks: list[str]) -> Bundle:
    screen = _screen()
    if verdict.status == "passed":
        lines = screen.prose(f"{name}: {verdict.message}")
    else:
        lines = [(f"{name}:", ""), *terminal.failure_lines(screen, name, verdict, None)]
    remarks = [remark for remark in remarks if verdict.message not in remark]
    for remark in remarks:
        lines += [BLANK, *screen.prose(remark)]
    return _bundle(lines, findings=[summaries.Finding(verdict, [name])], remarks=remarks)


def progress_output(record: Record) -> Bundle:
    verdicts = record.exercises
    return _bundle(
        terminal.check_report(_screen(), record, {}),
        findings=[
            summaries.Finding(verdicts[name], [name]) for name in terminal.to_fix(record)[:1]
        ],
        remarks=[],
        verdicts=verdicts,
        chapters=summaries.chapters(list(verdicts)),
        next_exercise=terminal.next_exercise(record),
    )


def _bundle(lines: list[Line], **content: Any) -> Bundle:
    return {
        "text/plain": unstyled(lines),
        "text/html": printable(_template(current_language()).render(_=_, **content)),
    }


@cache
def _screen() -> Screen:
    screen = Screen()
    screen.width = MAX_WIDTH  # whichever terminal started the kernel
    return screen


@cache
def _template(_language: str) -> Template:
    return page_templates().get_template("cell.html")
