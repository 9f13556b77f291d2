"""Fill a gradebook downloaded from Canvas, Moodle, Blackboard or D2L with a class's scores."""

import argparse
from collections.abc import Iterator
from pathlib import Path

from grader.course.manual import MANUAL_FILE, fingerprint, read_manual
from grader.course.results import GRADES_FILE, RESULTS_FILE, Results, load_results
from grader.errors import KitError
from grader.files import write_whole
from grader.integrations.gradebook import Filled, fill_gradebook, read_gradebook_ids
from grader.tables import numeral
from grader.text import printable, some


def add_arguments(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument
    add("results", metavar="RESULTS", type=Path, help="the folder that `linreg grade` wrote")
    add("--into", metavar="GRADEBOOK.csv", type=Path, required=True, help="as you downloaded it")
    add("--column", metavar="NAME", help="the column to fill, where there are several")
    add("--out", metavar="FILE", type=Path, required=True, help="the filled copy, to upload")
    add("--ids", metavar="FILE", type=Path, help="a CSV file of `student` and `gradebook_id`")
    add("--id-column", metavar="NAME", help="the gradebook's column of ids (default: found)")
    add("--provisional", action="store_true", help="also write the scores that need review")


def run(args: argparse.Namespace) -> int:
    results = load_results(args.results)
    folder = args.results if args.results.is_dir() else args.results.parent
    graded, manual = folder / RESULTS_FILE, folder / MANUAL_FILE
    kept = [args.into, args.ids, args.results, graded, manual, folder / GRADES_FILE]
    if args.out.is_dir() or args.out.resolve() in [path.resolve() for path in kept if path]:
        raise KitError(f"Writing `{args.out}` would lose what is there. Give --out a new file.")
    if manual.exists() and fingerprint(read_manual(folder, results.points)) != results.manual:
        raise KitError(f"`{manual}` was changed after grading. Grade again, so that it counts.")
    filled = fill_gradebook(
        results,
        args.into,
        column=args.column,
        id_column=args.id_column,
        gradebook_ids=read_gradebook_ids(args.ids) if args.ids else None,
        provisional=args.provisional,
    )
    write_whole(args.out, filled.data)
    for line in _account(filled, results, args):
        print(printable(line))
    return 0


def _account(filled: Filled, results: Results, args: argparse.Namespace) -> Iterator[str]:
    def who(student: str) -> str:
        name = results.students[student].name
        return f"{student} ({name})" if name else student

    def listing(title: str, lines: list[str]) -> list[str]:
        return [f"\n{title} ({len(lines)}):", *(f"  {line}" for line in lines)] if lines else []

    yield f"Wrote {args.out}: {len(set(filled.written))} of {len(results.students)} scores."
    yield f"Column: {filled.column}. Students matched by: {filled.id_column}."
    if filled.points_possible:
        yield f"Scores are scaled to its {numeral(filled.points_possible)} points."
    elif filled.written:
        most = numeral(results.students[filled.written[0]].max_score)
        yield f"The gradebook gives no points possible, so scores are out of {most}."
    yield from listing(
        "Need review, and their PROVISIONAL scores were written"
        if args.provisional
        else f"Need review, so not written; settle them in {MANUAL_FILE}, or pass --provisional",
        [f"{who(each)}: {' '.join(results.students[each].review)}" for each in filled.to_review],
    )
    yield from listing(
        "Graded, but not found in the gradebook; --ids maps their ids",
        [who(each) for each in filled.unmatched],
    )
    yield from listing(
        "Had another score",
        [f"{who(each)}: {old} -> {new}" for each, (old, new) in filled.replaced.items()],
    )
    yield from listing("Excused, so left as they were", [who(each) for each in filled.excused])
    yield from listing(
        "Matched apart from case or leading zeros",
        [f"{who(each)} as {spelt}" for each, spelt in filled.respelt.items()],
    )
    if filled.absent:
        yield f"\nNo submission, so left as they were ({len(filled.absent)}): {some(filled.absent)}"
