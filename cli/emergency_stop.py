"""`punchin cancel --all`: the emergency stop, sent to every Live on this computer at once."""

import asyncio
from collections.abc import Awaitable, Callable, Sequence
from contextlib import ExitStack, nullcontext
from typing import TypeVar

from ..adapters.client.errors import NoAnswer, NotConnected, Partial, PunchinError
from ..adapters.client.handles import typed_if_known
from ..adapters.client.live import connect
from ..adapters.client.live.asynchronous import AsyncLive
from ..adapters.client.transports.discovery import running_lives
from ..adapters.host.home import home
from .confirmation import Review
from .render.json_errors import reporting_as_json
from .render.page import Page
from .streams import ignore_output_failures

T = TypeVar("T")

# The list is a courtesy. A silent Live must not hold the question up for long.
_LISTING_SECONDS = 3.0


def stop_every_live(*, yes: bool, dry_run: bool, as_json: bool) -> None:
    if yes and not dry_run:
        ignore_output_failures()
    with reporting_as_json() if as_json else nullcontext(), ExitStack() as stack:
        # With no file to go by, one plain client says why there is no Live.
        instances = [each.instance for each in running_lives(home())] or [None]
        clients = [stack.enter_context(connect(instance=each, lazy=True)) for each in instances]
        lives = [AsyncLive(client) for client in clients]
        review = Review(clients[0], yes=yes, dry_run=dry_run, as_json=as_json)
        if dry_run or not yes:
            _ask(review, lives)
        try:
            results = _in_each(lives, lambda live: live.cancel_all())
        except KeyboardInterrupt:
            review.page.suggest("Interrupted, so it may still run. To see:", "punchin status")
            raise
        if any(client.simulated for client in clients):
            review.page.say("note", "This Live is simulated.", "dim")
        ended = [each for result in results if isinstance(result, tuple) for each in result]
        for each in ended:
            review.page.say("done", each)
        _raise_unless_all_ended(review.page, results)
        if not ended:
            review.page.say("done", "Nothing to cancel.")
        review.answer({"handles": [each.wire for each in ended]})


def _ask(review: Review, lives: Sequence[AsyncLive]) -> None:
    """With nothing under way there is nothing to ask, and the stop only makes sure of that."""
    listings = _in_each(lives, _under_way)
    found = [each for listing in listings if isinstance(listing, list) for each in listing]
    unlisted = [each for each in listings if isinstance(each, PunchinError)]
    for _, label in found:
        review.page.say("plan", f"Cancel the {label}.")
    for error in unlisted:
        review.page.say("plan", f"Cancel whatever is under way, which was not listed. {error}")
    if found or unlisted or review.dry_run:
        review.page.say("keeps", "What is recorded, and all that Punchin did not start.", "dim")
        review.ask({"dryRun": True, "cancels": [id for id, _ in found]})


async def _under_way(live: AsyncLive) -> list[tuple[str, str]]:
    try:
        async with asyncio.timeout(_LISTING_SECONDS):
            handles = [*map(typed_if_known, await live.handles())]
    except TimeoutError:
        raise NoAnswer("A Live does not answer.") from None
    return [(each.id, each.label) for each in handles if each.is_open]


def _in_each(
    lives: Sequence[AsyncLive], work: Callable[[AsyncLive], Awaitable[T]]
) -> list[T | PunchinError]:
    """What came of it in each Live that runs. If none does, it raises."""

    async def attempt(live: AsyncLive) -> T | PunchinError:
        try:
            return await work(live)
        except PunchinError as error:
            return error

    async def attempt_all() -> list[T | PunchinError]:
        return await asyncio.gather(*map(attempt, lives))

    results = asyncio.run(attempt_all())
    # A Live that is merely silent may still be recording, so that is a `NoAnswer`, and counts.
    ended = [each for each in results if type(each) is NotConnected]
    if len(ended) == len(results):
        raise ended[0]
    return [each for each in results if type(each) is not NotConnected]


def _raise_unless_all_ended(page: Page, results: Sequence[object]) -> None:
    failures = [each for each in results if isinstance(each, PunchinError)]
    # "Not connected" says that nothing changed, so any other failure goes first.
    failures.sort(key=lambda each: isinstance(each, NotConnected))
    for failure in failures[1:]:
        page.say("warning", failure)
    if any(isinstance(each, Partial) for each in failures):
        page.suggest("Not everything was seen to end. To see what is left:", "punchin status")
    if failures:
        raise failures[0]
