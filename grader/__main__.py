from grader.cli import console

raise SystemExit(console())
