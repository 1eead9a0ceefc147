"""Seeded fuzzing. PUNCHIN_FUZZ sets the number of parser inputs; the router gets a tenth."""

import os
import random
from collections import Counter, deque

from wire.peers import (
    LOGIN,
    SECRET,
    command,
    hello,
    long_header,
    message,
    next_request,
    offer,
    until,
)

from punchin.adapters.host.zmtp import (
    MAX_MESSAGE_BYTES,
    MAX_MESSAGE_FRAMES,
    Conversation,
    ProtocolError,
)

INPUTS = int(os.environ.get("PUNCHIN_FUZZ", "5000"))


def damaged_stream(seed):
    chance = random.Random(seed)
    stream = bytearray(LOGIN)
    for _ in range(chance.randrange(6)):
        sizes = chance.choices([0, 1, 20, 255, 256, 700], k=chance.choice([1, 1, 2, 3, 8, 9]))
        stream += message(*map(chance.randbytes, sizes))
        stream += command(b"PING", chance.randbytes(chance.randrange(20))) * chance.randrange(3)
    for _ in range(chance.randrange(4)):
        at = chance.randrange(chance.choice([len(LOGIN), len(stream) + 1]))
        stream[at : at + chance.choice([0, 1, 1, 9, 5000])] = chance.choice(
            [
                b"",
                chance.randbytes(1),
                chance.randbytes(30),
                long_header(1 << chance.randrange(64), chance.randrange(8)),
                stream[chance.randrange(len(LOGIN)) :][:40],
            ]
        )
    return bytes(stream)


def outcome(pieces):
    conversation, messages, refused = Conversation(SECRET), [], False
    try:
        for piece in pieces:
            conversation.feed(piece)
            while not conversation.needs_bytes:
                if frames := conversation.next_message():
                    messages.append(frames)
    except ProtocolError:
        refused = True
    return messages, refused, conversation.outbox


def test_the_parser_keeps_its_limits_however_damaged_bytes_are_cut():
    seen = Counter()
    for seed in range(INPUTS):
        stream = damaged_stream(seed)
        cuts = sorted(random.Random(seed).choices(range(len(stream) + 1), k=12))
        pieces = [stream[start:end] for start, end in zip([0, *cuts], [*cuts, None], strict=True)]

        messages, refused, _ = whole = outcome([stream])

        assert outcome(pieces) == whole, seed
        for frames in messages:
            assert hello()[2:] in stream, seed
            assert len(frames) <= MAX_MESSAGE_FRAMES, seed
            assert sum(map(len, frames)) <= MAX_MESSAGE_BYTES, seed
        seen[bool(messages), refused] += 1
    assert len(seen) == 4, "the inputs must reach every kind of outcome"


def test_bad_peers_never_disturb_a_good_one(router, libzmq, call):
    good, bad = libzmq(), deque()
    good.reconnect_ivl = -1
    good.connect(f"tcp://127.0.0.1:{router.port}")
    good.send(b"first")
    route, _ = next_request(router)

    def good_reply():
        if received := router.receive():
            router.send(*received)
        return good.poll(0) and good.recv()

    for seed in range(INPUTS // 10):
        bad.append(call(router))
        offer(bad[-1], damaged_stream(seed))
        if len(bad) > 100 or seed % 3 == 0:
            bad.rotate(seed)
            bad.pop().close()

        good.send(b"%d" % seed)

        assert until(good_reply) == b"%d" % seed
        assert router.is_open(route)
