"""Put spoiled journals to every reader, under a cap on memory: `fuzz.py COUNT [FIRST_SEED]`."""

import json
import math
import resource
import runpy
import struct
import sys
from collections import Counter
from contextlib import redirect_stdout
from datetime import UTC, datetime
from io import StringIO
from pathlib import Path
from random import Random
from zlib import crc32

from punchin.cli.render import journal as journal_display
from punchin.core.builtin.history import read_from_archive
from punchin.core.kernel.ports import locate
from punchin.journal import JournalReader, MemoryStore, frames
from punchin.journal.audit import Audit, plain

MEMORY_CAP = 512 << 20
ODD_VALUES = [
    None, True, -1, 2**63, 0.5, 1e308, math.nan, math.inf, "", "<b>\x1b[2J", "applied", b"",
    b"\xff", b"\xff" * 58, [], [[]], [None], ["a", {}], {}, {1: 2}, {b"key": {}}, {"name": 1},
]  # fmt: skip
ODD_MSGPACK = [
    b"", b"\xc1", b"\x91" * 5000, b"\x91" * 900 + b"\0", b"\xdd\xff\xff\xff\xff", b"\x81\x90\0",
    b"\xdf\x7f\xff\xff\xff", b"\xdb\xff\xff\xff\xff", b"\xa1\xff", b"\xd6\xff\xff\xff\xff\xff",
    b"\xdd\0\2\0\0" * 1000 + bytes(1 << 17),
    b"\x82\xa5input\xa1x\xa4seen" + b"\x81\0" * 900 + b"\0",
    b"\x82\xa5input\xa1x\xa4seen\xd4\5\0", b"\x82\xa5input\xa1x\xa4seen\xd6\xff\0\0\0\0",
]  # fmt: skip


def reshape(random, value):
    """Replace or drop one part of a body, at any depth."""
    if not (isinstance(value, dict | list) and value and random.random() < 0.85):
        return random.choice(ODD_VALUES)
    value = value.copy()
    key = random.choice(list(value) if isinstance(value, dict) else range(len(value)))
    if random.random() < 0.15:
        del value[key]
    else:
        value[key] = reshape(random, value[key])
    return value


def wrong_bodies(random, records, encode):
    rate = random.choice([0.02, 0.05, 0.2])
    return [
        encode(r._replace(body=reshape(random, r.body)) if random.random() < rate else r)
        for r in records
    ]


def wrong_heads(random, records, encode):
    def spoil(record):
        other = random.choice(records)
        field, options = random.choice(
            [
                ("kind", [other.kind]),
                ("command", [other.command, "", "x" * 255]),
                ("sequence", [0, other.sequence, 2**32 - 1]),
                ("at", [math.nan, math.inf, -1e10, 0.0, 9e10]),
            ]
        )
        return record._replace(**{field: random.choice(options)})

    return [encode(spoil(r) if random.random() < 0.1 else r) for r in records]


def wrong_msgpack(random, records, encode):
    parts = list(map(encode, records))
    for index in random.sample(range(len(parts)), 3):
        frame = bytearray(encode(records[index]._replace(body=None)))
        frame[-2:-1] = random.choice(ODD_MSGPACK)
        struct.pack_into("<I", frame, 8, len(frame))
        struct.pack_into("<I", frame, 0, crc32(frame[4:], crc32(records[0].run.encode())))
        parts[index] = bytes(frame)
    return parts


def wrong_bytes(random, records, encode):
    data = bytearray(b"".join(map(encode, records)))
    for _ in range(random.randint(1, 20)):
        at, other, size = (random.randrange(limit) for limit in (len(data), len(data), 600))
        fillings = [b"", bytes(size), random.randbytes(size), data[other : other + size]]
        data[at : at + random.choice([0, size])] = random.choice([*fillings, b"\xffPJ" * size])
    return [bytes(data)]


def ask_everything(store):
    audit = Audit(store)
    result = audit.verify()
    commands = list(audit.commands())
    with redirect_stdout(StringIO()):
        journal_display.show_rows(commands)
        for command in commands[::3]:
            account = audit.show(command.command_id)
            json.dumps(plain(account), allow_nan=False)
            journal_display.show_account(account)
    json.dumps([plain(result), *audit.export()], allow_nan=False)
    audit.report().encode()
    audit.prunable(datetime.now(UTC), may_run=lambda _: False)
    reader = JournalReader(store)
    if all(locate(plan.command) for plan in reader.latest("plan")):
        read_from_archive(reader, {})
    for command in commands:
        read_from_archive(reader, {"commandId": command.command_id})
    return result.ok


def main(count, first_seed=0):
    resource.setrlimit(resource.RLIMIT_AS, (MEMORY_CAP, MEMORY_CAP))
    store = MemoryStore()
    runpy.run_path(str(Path(__file__).with_name("make_format1.py")))["perform"](store)
    files = {name: list(frames.scan(name.run, store.read(name))) for name in store.contents}
    spoilers, damaged = (wrong_bodies, wrong_heads, wrong_msgpack, wrong_bytes), Counter()
    for seed in range(first_seed, first_seed + count):
        spoil = spoilers[seed % len(spoilers)]
        for name, records in files.items():
            encoder = frames.Encoder(name.run)
            parts = spoil(Random(seed), records, lambda r, e=encoder: e.frame(*r[1:]))
            store.contents[name].data = bytearray(b"".join(parts))
        try:
            damaged[spoil.__name__] += not ask_everything(store)
        except Exception as error:
            error.add_note(f"Seed {seed}, {spoil.__name__}")
            raise
    assert all(damaged.values()), "a spoiler spoils nothing"
    print(f"{count:,} journals, of which verify found damaged: {dict(damaged)}")


if __name__ == "__main__":
    main(*map(int, sys.argv[1:]))
