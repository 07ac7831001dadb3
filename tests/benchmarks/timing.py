"""Timing and tables. Contenders take turns, so that a busy machine slows all of them alike."""

import time
from statistics import median


def race(*contenders, rounds=5):
    """The median CPU seconds of each function, which is called with the round's number."""
    times = [[] for _ in contenders]
    for number in range(rounds):
        for own, contender in zip(times, contenders, strict=True):
            start = time.process_time()
            contender(number)
            own.append(time.process_time() - start)
    return [median(own) for own in times]


def duration(seconds):
    return f"{seconds:.3g} s" if seconds >= 1 else f"{1000 * seconds:.3g} ms"


def print_table(headings, rows):
    for cells in (headings, ["---"] * len(headings), *rows):
        print("| " + " | ".join(map(str, cells)) + " |", flush=True)
    print()
