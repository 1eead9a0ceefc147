"""Times as people type them."""

import re
from contextlib import suppress
from datetime import UTC, date, datetime, time, timedelta

_UNITS = {
    "seconds": "s sec secs second seconds",
    "minutes": "m min mins minute minutes",
    "hours": "h hr hrs hour hours",
    "days": "d day days",
    "weeks": "w week weeks",
}
_CLOCKS = ("%H:%M", "%H:%M:%S", "%I%p", "%I:%M%p")
_FORMS = (
    "10m, '2 hours ago', 14:30, 9pm, today, 'yesterday 21:00', 2025-03-31 or '2025-03-31 14:30'"
)
# Every platform can show these in local time, whatever a wrong clock has written.
_EARLIEST, _LATEST = 200_000.0, 3e10


def moment(epoch: float) -> datetime:
    return datetime.fromtimestamp(min(max(epoch, _EARLIEST), _LATEST), UTC)


def parse_time(text: str, now: datetime, *, end_of_day: bool = False) -> datetime:
    """A time as people type it, in local time. A bare time of day is the latest one past."""
    words = " ".join(text.lower().split())
    with suppress(ValueError, OverflowError, OSError):
        if words == "now":
            return now.astimezone()
        if ago := re.fullmatch(r"([0-9]+(?:\.[0-9]+)?) ?([a-z]+)(?: ago)?", words):
            for unit, names in _UNITS.items():
                if ago[2] in names.split():
                    return now.astimezone() - timedelta(**{unit: float(ago[1])})
        if clock := _time_of_day(words):
            day = now.date() - timedelta(days=clock > now.time())
            return datetime.combine(day, clock).astimezone()
        first, _, rest = words.partition(" ")
        whole_day = time.max if end_of_day else time.min
        if (day := _day(first, now.date())) and (
            clock := _time_of_day(rest) if rest else whole_day
        ):
            return datetime.combine(day, clock).astimezone()
        return datetime.fromisoformat(words.upper()).astimezone()
    raise ValueError(f"{text!r} is not a time that can be read in only one way. Try {_FORMS}.")


def _day(word: str, today: date) -> date | None:
    with suppress(ValueError):
        return date.fromisoformat(word)
    return {"today": today, "yesterday": today - timedelta(days=1)}.get(word)


def _time_of_day(words: str) -> time | None:
    for form in _CLOCKS:
        with suppress(ValueError):
            return datetime.strptime(words.replace(" ", ""), form).time()
    return None


def local(when: datetime | None) -> str:
    return f"{when.astimezone():%Y-%m-%d %H:%M:%S}" if when else ""
