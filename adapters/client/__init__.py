"""The client for any catalogue, written once for blocking programs and for asyncio.

From the bottom up: `protocol` turns calls into bytes and back, with no I/O. `requester`, `plan`,
`handle`, `events` and `operations` are coroutines that reach the outside only through a `Driver`.
`client` runs them on the blocking driver, and `asynchronous` on asyncio's. `live` adds Live's
typed methods, and `transports` carries the bytes.
"""
