"""The journal as one HTML page."""

from collections import Counter
from collections.abc import Iterator, Sequence
from datetime import datetime, timedelta
from pathlib import Path
from typing import NamedTuple

from ...core import Catalogue
from ...core.builtin.history import MEANINGS
from ...core.text import counted
from . import wording
from .accounts import account
from .commands import CommandFinder
from .files import Problem, run_of
from .filters import Filter
from .markup import Html, tag
from .piano_rolls import piano_rolls
from .results import Account, Command

MOST_COMMANDS = 300
MOST_NOTES = 20_000
_MOST_STEPS = 60
_DAMAGED = tag("span", "damage", class_="badge unknown")
_PAUSE = timedelta(minutes=10)
_NARROWEST_BAR = 0.008
_CATEGORIES = {
    **MEANINGS,
    "empty": "A recording that went as planned, and captured nothing.",
    "unconfirmed": "A plan that was waiting for its confirm when its run ended.",
}
_LABELS = {"empty": "applied, but empty", "unconfirmed": "unknown, with no confirm"}
_POLICY = "default-src 'none'; style-src 'unsafe-inline'"


class _Entry(NamedTuple):
    command: Command
    start: datetime
    end: datetime
    lane: str
    html: Html


def page(commands: CommandFinder, wanted: Filter, catalogue: Catalogue) -> str:
    """It shows the newest commands, and as many older ones that are unresolved."""
    entries: list[_Entry] = []
    outcomes: Counter[str] = Counter()
    unresolved, notes_left = 0, MOST_NOTES
    for command, history in commands.newest_first(wanted):
        outcomes[wording.category(command)] += 1
        unresolved += command.unresolved
        room = len(entries) < MOST_COMMANDS or (command.unresolved and unresolved <= MOST_COMMANDS)
        if room and command.at and command.last_at:
            whole = account(command, commands.with_later_records(history), catalogue)
            notes = _notes_in(whole)
            html = _command(whole, command.at, draw=notes <= notes_left)
            notes_left -= notes if notes <= notes_left else 0
            workflow = catalogue.workflows.get(command.tool)
            lane = f"{workflow.handle.noun}s" if workflow and workflow.handle else "commands"
            entries.append(_Entry(command, command.at, command.last_at, lane, html))
    head = tag(
        "head",
        Html('<meta charset="utf-8">'),
        Html(f'<meta http-equiv="Content-Security-Policy" content="{_POLICY}">'),
        Html('<meta name="viewport" content="width=device-width, initial-scale=1">'),
        tag("title", "Punchin journal"),
        tag("style", Html(Path(__file__).with_suffix(".css").read_text("utf-8"))),
    )
    body = tag(
        "body",
        _header(outcomes, len(entries), wanted),
        _crashes(entries),
        _gone(entries),
        _damage(commands.files.first_loss),
        _unresolved([entry for entry in entries if entry.command.unresolved], unresolved),
        *(_period(period) for period in _periods(entries)),
        tag("footer", "Times are those of the computer that made this page. ", _VERIFY),
    )
    return f"<!doctype html>\n{tag('html', head, body, lang='en')}\n"


def _notes_in(whole: Account) -> int:
    return (len(whole.notes.notes) if whole.notes else 0) + sum(map(_notes_in, whole.subcommands))


_VERIFY = tag("span", "To check the files for damage, run ", tag("code", "punchin journal verify"))


def _header(outcomes: Counter[str], shown: int, wanted: Filter) -> Html:
    total = outcomes.total()
    said = f"{counted(total, 'command')}{' that fit the filters' * (wanted != Filter())}."
    if shown < total:
        said += (
            f" Only {shown:,} are shown: the newest {MOST_COMMANDS}, and older ones that are "
            "unresolved. Use --since and --until to see others."
        )
    counts = (
        tag(
            "li",
            tag("b", f"{outcomes[name]:,}"),
            _LABELS.get(name, name),
            class_=name,
            title=meaning,
        )
        for name, meaning in _CATEGORIES.items()
        if outcomes[name]
    )
    return tag(
        "header", tag("h1", "Punchin journal"), tag("p", said), tag("ul", *counts, class_="counts")
    )


def _crashes(entries: Sequence[_Entry]) -> Html:
    said = wording.crashes({entry.command.run for entry in entries})
    unsaved = "What had not been saved by then may be gone, even if it was applied."
    return tag("p", f"{said} {unsaved}", class_="crashes") if said else Html()


def _gone(entries: Sequence[_Entry]) -> Html:
    gone = [
        e for e in entries if (e.command.outcome, e.command.finding) == ("applied", "as_before")
    ]
    title = f"{len(gone):,} applied, but no longer in the Set when inspected"
    return _linked(title, gone) if gone else Html()


def _damage(first: Problem | None) -> Html:
    if first is None:
        return Html()
    found = f"{first.file}: {first.why}."
    return tag(
        "section",
        tag("h2", "The journal is damaged, so commands may be missing"),
        tag("ul", tag("li", _DAMAGED, found)),
        class_="unresolved",
    )


def _unresolved(entries: Sequence[_Entry], total: int) -> Html:
    if not total:
        return tag("p", "None of these is unresolved.", class_="calm")
    title = f"{total:,} unresolved" + f"; the newest {len(entries)}" * (len(entries) < total)
    return _linked(title, entries)


def _linked(title: str, entries: Sequence[_Entry]) -> Html:
    links = (
        tag(
            "li",
            _badge(entry.command),
            tag("a", entry.command.summary, href=f"#{entry.command.command_id}"),
            tag("time", f"{entry.start.astimezone():%d %b %H:%M}"),
        )
        for entry in entries
    )
    return tag("section", tag("h2", title), tag("ul", *links), class_="unresolved")


def _periods(entries: Sequence[_Entry]) -> list[list[_Entry]]:
    """The commands of one run with no long pause among them. All is oldest first."""
    periods: list[list[_Entry]] = []
    latest: dict[str | None, list[_Entry]] = {}
    for entry in entries:
        run = run_of(entry.command.command_id)
        if run not in latest or latest[run][-1].start - entry.end > _PAUSE:
            periods.append([])
            latest[run] = periods[-1]
        latest[run].append(entry)
    return [period[::-1] for period in reversed(periods)]


def _period(entries: Sequence[_Entry]) -> Html:
    start, end = min(each.start for each in entries), max(each.end for each in entries)
    # Any shorter, and two of the three labels would name the same second.
    span = max(end - start, timedelta(seconds=2))
    lanes = (
        tag("div", tag("span", lane), _bars([e for e in entries if e.lane == lane], start, span))
        for lane in sorted({each.lane for each in entries}, reverse=True)
    )
    ending = wording.cut_short(entries[0].command.run)
    times = (tag("time", f"{(start + span * part / 2).astimezone():%H:%M:%S}") for part in range(3))
    title = f"{start.astimezone():%A %d %B %Y, %H:%M}"
    return tag(
        "section",
        tag("h2", title, tag("small", wording.place(entries[0].command))),
        tag("div", *lanes, tag("p", *times), class_="timeline"),
        *(each.html for each in entries),
        tag("p", ending, class_="ending") if ending else Html(),
    )


def _bars(entries: Sequence[_Entry], start: datetime, span: timedelta) -> Html:
    """Each bar goes in the first row where it covers no other."""
    rows: list[list[Html]] = []
    reached: list[float] = []
    for entry in entries:
        left = (entry.start - start) / span
        width = max((entry.end - entry.start) / span, _NARROWEST_BAR)
        row = next((row for row, right in enumerate(reached) if right <= left), len(rows))
        if row == len(rows):
            rows.append([])
            reached.append(0)
        reached[row] = left + width
        command, place = entry.command, f"left:{left:.2%};width:{width:.2%}"
        category, link = wording.category(command), f"#{command.command_id}"
        about = f"{category}: {command.summary}"
        rows[row].append(tag("a", class_=category, style=place, title=about, href=link))
    return tag("div", *(tag("div", *bars) for bars in rows))


def _badge(command: Command) -> Html:
    category = wording.category(command)
    return tag(
        "span", category if category == "empty" else command.outcome, class_=f"badge {category}"
    )


def _command(whole: Account, at: datetime, *, draw: bool) -> Html:
    line = tag(
        "summary",
        tag("time", f"{at.astimezone():%H:%M:%S}"),
        _badge(whole),
        tag("span", whole.summary, class_="what"),
        tag("small", wording.remark(whole)),
    )
    words = tag(
        "dl",
        *_term("Command", [f"{whole.tool}  {whole.command_id}"], "id"),
        *_term("Known", whole.known),
        *_term("Not known", whole.not_known),
        *_term("Next step", [_with_code(whole.next_step)]),
        *_term("Planned", whole.changes),
    )
    rolls = Html()
    if whole.notes:
        too_many = f"No piano roll: this page draws at most {MOST_NOTES:,} notes."
        rolls = piano_rolls(whole.notes) if draw else tag("p", too_many, class_="calm")
    children = (_command(each, each.at or at, draw=draw) for each in whole.subcommands)
    inside = tag("div", words, rolls, *children, _steps(whole, at), id=whole.command_id)
    return tag("details", line, inside, open="" if whole.needs_attention else None)


def _with_code(text: str) -> Html:
    parts = enumerate(text.split("`"))
    return tag("span", *(tag("code", part) if index % 2 else part for index, part in parts))


def _term(name: str, lines: Sequence[str], style: str | None = None) -> Iterator[Html]:
    if lines:
        yield tag("dt", name)
        yield tag("dd", *(tag("p", line) for line in lines), class_=style)


def _steps(whole: Account, start: datetime) -> Html:
    steps = whole.steps
    rows = (
        tag(
            "tr",
            tag("td", f"+{(step.at - start).total_seconds():.2f} s"),
            tag("td", wording.event_in_brief(step)),
            tag(
                "td",
                *(tag("p", f"{wording.call_in_brief(call)} {call.result}") for call in step.calls),
            ),
        )
        for step in steps[-_MOST_STEPS:]
    )
    title = f"{counted(len(steps), 'event')} and {counted(len(whole.calls), 'native call')}"
    title += f"; the last {_MOST_STEPS} events are shown" * (len(steps) > _MOST_STEPS)
    table = tag("details", tag("summary", title), tag("table", *rows), class_="steps")
    return table if steps else Html()
