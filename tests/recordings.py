"""For tests that look inside a run."""

import vizkit


def record(target, /, **arguments):
    return vizkit.run(target, **arguments).recording
