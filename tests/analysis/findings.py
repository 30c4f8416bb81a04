"""Asking a trace's findings for what a user would look for."""

import vizkit
from vizkit import asc


def codes(trace):
    return {finding.code for finding in vizkit.check(trace)}


def found(trace, code, *facts, severity="error"):
    """The finding of this code and severity that states every fact."""
    findings = vizkit.check(trace)
    for finding in findings:
        if (finding.code, finding.severity) == (code, severity) and all(fact in finding.message for fact in facts):
            return finding
    raise AssertionError("\n".join([f"no {severity} {code} that says {facts}, among:", *map(str, findings)]))


def load(tile, source, nbytes, bursts=1):
    asc.data_copy_pad(tile, source, asc.DataCopyExtParams(bursts, nbytes), asc.DataCopyPadExtParams())


def store(target, tile, nbytes, bursts=1):
    asc.data_copy_pad(target, tile, asc.DataCopyExtParams(bursts, nbytes))


def queue(position="VECIN", slots=1, nbytes=256, name="tiles", depth=1):
    made = asc.TQue(asc.TPosition[position], depth, name=name)
    asc.get_tpipe_ptr().init_buffer(made, slots, nbytes)
    return made


def scratch(nbytes, name, dtype=asc.float32):
    made = asc.TBuf(name=name)
    asc.get_tpipe_ptr().init_buffer(made, nbytes)
    return made.get(dtype)
