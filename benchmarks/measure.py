"""Timing, and the rows of the table."""

import statistics
import time


def seconds(work, clock=time.perf_counter):
    started = clock()
    work()
    return clock() - started


def medians(*works, rounds=7, clock=time.perf_counter):
    """The median time of each, taken in turns so that noise falls on all alike."""
    times = [[seconds(work, clock) for work in works] for _ in range(rounds)]
    return [statistics.median(column) for column in zip(*times, strict=True)]


def p99(samples):
    return statistics.quantiles(samples, n=100, method="inclusive")[98]


def ms(time_taken):
    return f"{time_taken * 1000:.3g} ms"


def rate(count, time_taken):
    return f"{count / time_taken / 1000:,.1f}k/s"


def at_least(work, measured, ratio, target):
    return work, measured, f"{ratio:.2f}x", f"at least {target:g}x", verdict(ratio >= target)


def at_most(work, measured, ratio, target):
    return work, measured, f"{ratio:.2f}x", f"at most {target:g}x", verdict(ratio <= target)


def within(work, measured, value, limit, target):
    return work, measured, f"{value / limit:.2f} of the limit", target, verdict(value <= limit)


def shown(work, measured, ratio):
    return work, measured, f"{ratio:.2f}x", "", ""


def verdict(met):
    return "yes" if met else "**missed**"
