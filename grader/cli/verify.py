"""Judge a claimed solution. The exit status is 1 if it is wrong."""

import argparse

from grader.cli.explain import add_data_arguments, report
from grader.course.assignment import default_path, follow_language
from grader.language import _


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "--theta",
        required=True,
        metavar="B,W1,...",
        help=_(
            "the intercept, then the weights. A decimal stands for anything that rounds to it; "
            "whole numbers and fractions are exact"
        ),
    )
    add_data_arguments(parser)


def run(args: argparse.Namespace) -> int:
    from grader.reports.board.api import verify

    follow_language(default_path())
    result = verify(args.data, theta=args.theta, target=args.target, features=args.features)
    report(result, args)
    return 0 if result else 1
