"""Late work: the policy in an assignment's [late] section, and what it costs a student."""

import math
from datetime import UTC, date, datetime, time, timedelta, tzinfo

import msgspec

from grader.course.sections import Section
from grader.errors import suggestion

LATE_KEYS = ("due", "timezone", "grace_minutes", "penalty_per_day", "max_penalty", "extensions")


class LatePolicy(msgspec.Struct, frozen=True):
    due: datetime  # in the course's zone, in which a time without a zone is read too
    penalty_per_day: float  # a share of the maximum score, for each day begun
    max_penalty: float = 1.0
    grace_minutes: float = 0.0
    extensions: dict[str, datetime] = {}  # by student id: their own due date

    def share_lost(self, submitted_at: datetime, extension: datetime | None = None) -> float:
        """The share of the maximum score that handing in at this time costs."""
        submitted = submitted_at.replace(tzinfo=submitted_at.tzinfo or self.due.tzinfo)
        due = extension or self.due
        elapsed = _minute(submitted.astimezone(UTC)) - _minute(due.astimezone(UTC))
        if elapsed <= timedelta(minutes=self.grace_minutes):
            return 0.0
        # Days follow the course's clocks, so that one ends at the due time after summer time too.
        late = _minute(submitted.astimezone(self.due.tzinfo)) - _minute(due)
        days = max(1, math.ceil(late / timedelta(days=1)))
        return min(days * self.penalty_per_day, self.max_penalty)


def _minute(moment: datetime) -> datetime:
    """Work that is due at 23:59 is on time at 23:59:30."""
    return moment.replace(second=0, microsecond=0)


def read_late_policy(late: Section) -> LatePolicy | None:
    if not late.values:
        return None
    late.allow_only(LATE_KEYS)
    for key, example in (("due", '"2026-03-01 23:59"'), ("penalty_per_day", "0.1")):
        if key not in late.values:
            late.refuse(key, f"is missing. Add a line such as `{key} = {example}`.")
    due = _moment(late, "due", _zone(late))
    extensions = late.section("extensions")
    own_dates = {student: _moment(extensions, student, due.tzinfo) for student in extensions.values}
    for student, own_date in own_dates.items():
        if own_date < due:
            extensions.refuse(student, "is before the due date. Give the student's new due date.")
    return LatePolicy(
        due,
        late.share("penalty_per_day"),
        late.share("max_penalty", 1.0),
        late.number("grace_minutes"),
        own_dates,
    )


def _zone(late: Section) -> tzinfo | None:
    from zoneinfo import ZoneInfo, available_timezones

    name = late.text("timezone")
    try:
        return ZoneInfo(name) if name else None
    except (KeyError, ValueError, OSError):
        remedy = suggestion(str(name), available_timezones()) or ' Write one like "Asia/Taipei".'
        late.refuse("timezone", f"is `{name}`, which is no time zone.{remedy}")


def _moment(section: Section, key: str, zone: tzinfo | None) -> datetime:
    written = section.values[key]
    if isinstance(written, dict):
        section.refuse(key, 'has a dot in it. Put the whole id in quotation marks, as in "j.doe".')
    text = str(written).strip() if isinstance(written, str | date) else ""
    try:
        has_time = len(text) > len("2026-03-01")
        moment = datetime.fromisoformat(text if has_time else f"{text} {time(23, 59)}")
    except ValueError:
        section.refuse(key, f'is `{written}`, but must be a date like "2026-03-01 23:59".')
    if moment.tzinfo:
        return moment.astimezone(zone or moment.tzinfo)
    if zone is None:
        section.refuse(key, 'has no time zone. Add a line such as `timezone = "Asia/Taipei"`.')
    return moment.replace(tzinfo=zone)
