import pytest
from wire.peers import (
    COMMAND,
    LOGIN,
    MORE,
    READY,
    SECRET,
    command,
    frame,
    greeting,
    hello,
    initiate,
    long_header,
    message,
)

from punchin.adapters.host.zmtp import (
    MAX_COMMAND_BYTES,
    MAX_MESSAGE_BYTES,
    MAX_MESSAGE_FRAMES,
    Conversation,
    ProtocolError,
)


def hear(*pieces):
    conversation, messages = Conversation(SECRET), []
    for piece in pieces:
        conversation.feed(piece)
        while not conversation.needs_bytes:
            if frames := conversation.next_message():
                messages.append(frames)
    return conversation, messages


@pytest.mark.parametrize("version", [b"\x03\x00", b"\x03\x01", b"\x04\x00"])
def test_a_login_of_version_3_or_later_is_welcomed(version):
    conversation, _ = hear(greeting(version=version) + hello() + initiate())

    assert conversation.logged_in
    assert conversation.outbox[:17] == greeting()[:17]
    assert conversation.outbox[64:] == command(b"WELCOME") + READY


@pytest.mark.parametrize(
    "wrong", [hello(SECRET[:-1]), hello(SECRET + "!"), hello(""), hello(user=b"admin")]
)
def test_a_refused_login_gets_no_second_try(wrong):
    conversation, _ = hear(greeting() + wrong)
    assert conversation.outbox.endswith(b"RROR\x03400")

    for next_step in (hello(), initiate(), frame(b"request")):
        with pytest.raises(ProtocolError):
            hear(greeting() + wrong + next_step)


def test_bytes_that_come_one_at_a_time_give_the_same_messages():
    sent = [[b""], [b"id", b"", b"x" * 255], [b"y" * 256]]
    stream = LOGIN + b"".join(message(*each) for each in sent)

    _, messages = hear(*(bytes([byte]) for byte in stream))

    assert messages == sent


def test_a_ping_is_answered_even_inside_a_message():
    ping = command(b"PING", b"\x00\x0acontext")

    conversation, messages = hear(LOGIN + frame(b"", MORE) + ping + frame(b"request"))

    assert conversation.outbox.endswith(command(b"PONG", b"context"))
    assert messages == [[b"", b"request"]]


def test_one_call_answers_only_a_few_of_many_pings():
    conversation, _ = hear(LOGIN)
    conversation.feed(command(b"PING", bytes(2)) * 1000)

    assert conversation.next_message() is None
    assert 0 < conversation.outbox.count(b"PONG") <= 32
    assert not conversation.needs_bytes


def test_every_limit_can_be_reached_again_and_again():
    frames = [bytes(MAX_MESSAGE_BYTES // MAX_MESSAGE_FRAMES)] * MAX_MESSAGE_FRAMES
    unknown_command = command(b"NEW", bytes(MAX_COMMAND_BYTES - 4))

    _, messages = hear(LOGIN + (unknown_command + message(*frames)) * 2)

    assert messages == [frames, frames]


FAULTS = {
    "one byte of another protocol": b"G",
    "version 1": b"\xff" + (5).to_bytes(8) + b"\x00",
    "version 2": greeting(version=b"\x01\x05")[:11],
    "no mechanism": greeting(b"NULL"),
    "a message before the login": greeting() + long_header(5),
    "a message before INITIATE": greeting() + hello() + frame(b"request"),
    "INITIATE without HELLO": greeting() + initiate(),
    "HELLO twice": greeting() + hello() + hello(),
    "a subscriber": greeting() + hello() + initiate(b"SUB"),
    "metadata cut short": greeting() + hello() + command(b"INITIATE", b"\x0bSocket-Type\x00"),
    "a command too long": greeting() + long_header(MAX_COMMAND_BYTES + 1, COMMAND),
    "an empty command": LOGIN + frame(b"", COMMAND),
    "a command in parts": LOGIN + frame(b"\x04PING", COMMAND | MORE),
    "reserved flags": LOGIN + frame(b"request", 8),
    "a frame too long": LOGIN + long_header(MAX_MESSAGE_BYTES + 1),
    "frames too long together": LOGIN + frame(b"x", MORE) + long_header(MAX_MESSAGE_BYTES),
    "too many frames": LOGIN + message(*[b""] * (MAX_MESSAGE_FRAMES + 1)),
}


@pytest.mark.parametrize("fault", FAULTS)
def test_a_fault_is_refused_without_waiting_for_more(fault):
    with pytest.raises(ProtocolError):
        hear(FAULTS[fault])
