"""Putting the transport's controls back as the user had them before a take or an audition."""

from attrs import evolve, field, frozen

from ... import INVALID_ARGUMENTS, NEVER_RAN, Proposal, Refusal, Workflow, argument, locate
from ...live import controls, guards
from ...live.controls import SetupChange
from ...live.identification import in_full
from ...live.limits import BEATS_PAST_BRACE
from ...live.observations import Transport
from ...live.wording import spoken
from ...live.world import LiveContext
from . import refusals, reverts
from .setup import ON_THE_SETUP_MACHINE, SetupMoves, moving

_OLDER = "An older one needs its full ID."


@frozen
class RestoreSetup:
    command_id: str | None = argument(
        "Of a take or an audition, or its first characters. Omit it for this Set's latest.",
        default=None,
    )
    take_id: str | None = argument("Instead of commandId.", default=None)


@frozen
class Restoring:
    transport: Transport
    change: SetupChange
    setup_keys: tuple[str, ...] = field(eq=False)


def _bind(context: LiveContext, request: RestoreSetup) -> Restoring:
    ids = {each for each in (request.command_id, request.take_id) if each is not None}
    if len(ids) > 1:
        raise Refusal(INVALID_ARGUMENTS("Give one ID, not both.").about("commandId", "takeId"))
    last = controls.last_change(context)
    if ids:
        change = _change_of(context, in_full(context, ids.pop(), refusals.NOTHING_TO_RESTORE), last)
    elif last:
        change = last[1]
    else:
        raise Refusal(
            refusals.NOTHING_TO_RESTORE(f"This Set has no recent take or audition. {_OLDER}")
        )
    return Restoring(context.world.transport(), change, controls.setup_keys(context))


def _change_of(
    context: LiveContext, command: str, last: tuple[str, SetupChange] | None
) -> SetupChange:
    recorded, document = context.history.find(command), context.world.identity()
    if "setup" not in recorded.plan or recorded.outcome in ("planned", *NEVER_RAN):
        raise Refusal(
            refusals.NOTHING_TO_RESTORE(f"{recorded.id!r} is no take or audition that ran.")
        )
    if not context.history.of_this_run(recorded.id) and not (
        document and document == recorded.world
    ):
        raise Refusal(
            refusals.NOTHING_TO_RESTORE("That command cannot be shown to be of this Set.")
        )
    # Later takes and auditions carry the user's setup along, and know what Live holds now.
    if last and (locate(last[0]) or ()) >= (locate(recorded.id) or ()):
        return last[1]
    return controls.as_left(recorded, recorded.plan["setup"])


def _propose(_: RestoreSetup, bound: Restoring) -> Proposal[SetupMoves]:
    now, change = bound.transport.setup, bound.change
    users = evolve(now, **controls.restorable(now, change))
    kept = controls.differing(users, change.user, (*controls.differing(change.user, change.ours),))
    # The marker cannot pass the song's end, which only a brace on its way out moves further.
    past_the_end = users.start_marker > bound.transport.song_length
    stranded = past_the_end and users.start_marker > users.loop_end + BEATS_PAST_BRACE
    wanted = evolve(users, start_marker=now.start_marker) if stranded else users
    back = controls.differing(now, wanted)
    brace = controls.BRACE if controls.differing(now, wanted, controls.BRACE) else ()
    data = moving(bound.transport, wanted, dict.fromkeys([*brace, *back]), marker_last=past_the_end)
    warning = (
        f"The start marker was at beat {users.start_marker:g}, past the Set's end, where it can "
        "only be put by hand."
    )
    why_not = "the rest has been changed since" if kept else "the setup is already back"
    return Proposal(
        data=data,
        changes=data.changes,
        warnings=(warning,) if stranded else (),
        summary=f"Put back {spoken(back)}." if back else f"Nothing to restore: {why_not}.",
        leaves_alone="The playhead, arms and all clips."
        + f" Changed since, so kept: {spoken(kept)}." * bool(kept),
        marks=dict.fromkeys(bound.setup_keys, controls.setup_details(users, now)),
    )


RESTORE_SETUP = Workflow(
    name="restore_setup",
    description=(
        "Put the loop, punch, overdub, Automation Arm and start marker back as the user had them "
        "before a take or an audition. Controls changed since are kept. Record must be off."
    ),
    arguments=RestoreSetup,
    bind=_bind,
    guard=lambda _, bound: guards.not_recording(bound.transport),
    propose=_propose,
    revert=reverts.restore,
    **ON_THE_SETUP_MACHINE,
)
