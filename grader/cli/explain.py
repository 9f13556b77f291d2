"""Derive a least-squares fit step by step, exactly. With no argument, list the worked examples."""

import argparse
import json
import re
from pathlib import Path
from typing import TYPE_CHECKING

from grader.course.assignment import default_path, follow_language
from grader.curriculum.examples import EXAMPLES
from grader.errors import KitError
from grader.language import _
from grader.text import printable

if TYPE_CHECKING:
    from grader.reports.board.api import Explanation, Verification


def add_arguments(parser: argparse.ArgumentParser) -> None:
    add_data_arguments(parser, nargs="?")
    add = parser.add_argument
    add("--at", "--predict", action="append", metavar="X1,...", help=_("predict at this point"))
    add("--lr", "--learning-rate", metavar="RATE", help=_("of the descent (default: a stable one)"))
    add(
        "--steps",
        type=int,
        default=100,
        metavar="N",
        help=_("of the descent (default: %(default)s)"),
    )
    add("--start", metavar="B,W1,...", help=_("where the descent starts (default: zero)"))


def add_data_arguments(parser: argparse.ArgumentParser, nargs: str | None = None) -> None:
    # Left alone, argparse takes `-93.3,0.93` and `-1/2` for unknown options.
    parser._negative_number_matcher = re.compile(r"-\.?\d")
    add = parser.add_argument
    add(
        "data",
        nargs=nargs,
        metavar="EXAMPLE|CSV",
        help=_("a file, or {examples}").format(examples=", ".join(EXAMPLES)),
    )
    add("--target", metavar="COLUMN", help=_("the column to predict (default: the last)"))
    add("--features", metavar="A,B,...", help=_("the columns to predict from (default: the rest)"))
    add("--html", type=Path, metavar="FILE", help=_("also write an offline page, with plots"))
    add("--json", action="store_true", help=_("print JSON instead"))


def run(args: argparse.Namespace) -> int:
    follow_language(default_path())
    if args.data is None:
        return _list_examples(args)
    from grader.reports.board.api import explain

    options = {name: getattr(args, name) for name in ("target", "features", "lr", "steps", "start")}
    report(explain(args.data, at=args.at, **options), args)
    return 0


def report(result: "Explanation | Verification", args: argparse.Namespace) -> None:
    from grader.reports.board.plain import show

    if args.html:
        if args.html.exists() and Path(args.data).exists() and args.html.samefile(args.data):
            raise KitError(_("The page would replace the data. Give `--html` another name."))
        if args.html.is_dir():
            raise KitError(_("`--html` needs the name of a file, such as fit.html, not a folder."))
        result.to_html(args.html)
    if args.json:
        print(json.dumps(result.to_dict(), allow_nan=False))
        return
    show(result.document)
    if args.html:
        print("\n" + printable(_("Wrote {file}. Open it in a browser.").format(file=args.html)))


def _list_examples(args: argparse.Namespace) -> int:
    if args.html:
        raise KitError(_("Name the example or the file for the page: `linreg explain fuel`."))
    titles = {name: _(example.title) for name, example in EXAMPLES.items()}
    if args.json:
        print(json.dumps({"examples": titles}))
        return 0
    print(_("The worked examples:") + "\n")
    print("\n".join(f"  {name:16}{title}" for name, title in titles.items()))
    print("\n" + _("Try `linreg explain delivery`, or give a CSV file of your own."))
    return 0
