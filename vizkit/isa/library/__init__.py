"""The high-level calls, which the vendor's library carries out as several instructions."""

from vizkit.isa.library import maths, sequences, top_k  # noqa: F401  (it declares its instructions)
