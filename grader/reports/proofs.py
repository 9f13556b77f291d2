"""What `check --prove` adds to the terminal report."""

from collections.abc import Mapping

from grader.judging.verdict import Proof, Record
from grader.language import _
from grader.program import Place
from grader.reports.screen import BLANK, Line, Screen
from grader.reports.terminal import evidence_lines
from grader.text import where


def proof_lines(screen: Screen, record: Record, homes: Mapping[str, Place]) -> list[Line]:
    proofs = {name: each.proof for name, each in record.exercises.items() if each.proof}
    if not proofs:
        return [BLANK, *screen.prose(_("There is nothing to prove until an answer is right."))]
    room = max(map(len, proofs)) + 2
    lines: list[Line] = []
    for status, heading in (
        ("proved", _("Proved equal to the derived formula, for all numbers in:")),
        ("tested", _("Tested, not proved (this costs no marks):")),
    ):
        if names := [name for name in proofs if proofs[name].status == status]:
            lines += [BLANK, *screen.prose(heading, "bold")]
            for name in names:
                lines += screen.prose(_summary(proofs[name]), lead=f"  {name:{room}}")
    for name, proof in proofs.items():
        if proof.evidence:
            heading = _("A counterexample for {name}").format(name=name)
            lines += [BLANK, *screen.prose(heading, "bold red"), *screen.prose(proof.message)]
            lines += [BLANK, *evidence_lines(screen, name, proof.evidence, homes.get(name))]
    return lines


def _summary(proof: Proof) -> str:
    return proof.size or (
        f"{proof.message} ({where(proof.place)})" if proof.place else proof.message
    )
