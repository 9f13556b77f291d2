"""The assignment's late policy, applied to submission_metadata.json."""

from datetime import datetime
from pathlib import Path

import msgspec

from grader.course.ids import match_ids
from grader.course.late import LatePolicy


class _Dates(msgspec.Struct):
    due_date: datetime | None = None


class _User(msgspec.Struct):
    email: str | None = None
    sid: str | int | None = None
    assignment: _Dates | None = None  # with their own dates, if they have an extension


class _Metadata(msgspec.Struct):
    created_at: datetime
    assignment: _Dates | None = None
    users: list[_User] = []


def share_lost(policy: LatePolicy, path: Path) -> float:
    """A group has its members' latest extension, whether from our file or from Gradescope."""
    try:
        metadata = msgspec.json.decode(path.read_bytes(), type=_Metadata)
    except (OSError, msgspec.DecodeError) as error:
        print(f"No late penalty was taken, since {path.name} cannot be read ({error}).")
        return 0.0
    ids = [str(each) for user in metadata.users for each in (user.email, user.sid) if each]
    extensions = [policy.extensions[typed] for typed in match_ids(policy.extensions, ids)]
    usual = metadata.assignment and metadata.assignment.due_date
    for user in metadata.users:
        if (due := user.assignment and user.assignment.due_date) and due != usual:
            extensions.append(due.astimezone(policy.due.tzinfo))
    return policy.share_lost(metadata.created_at, max([policy.due, *extensions]))
