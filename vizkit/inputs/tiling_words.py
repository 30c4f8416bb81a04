"""The integers that a tiling unit test prints: the raw struct, cut into int64 words or int32 words."""

import re
from typing import NamedTuple

from vizkit.errors import InputError

_WORDS = re.compile(
    r"\s*+(?:u?int(?P<bits>32|64)(?:_t)?\s*+:|(?:std::)?string\s++\w++\s*+=)?"
    r"(?P<words>[\s\"',;]*+(?:-?(?:0|[1-9][0-9]{0,19}+)(?![0-9-]|'[0-9])[\s\"',;]*+)++)"
)


class Words(NamedTuple):
    values: list[int]
    stated_bits: int | None

    def packings(self) -> dict[int, bytes]:
        """The struct's bytes, for each width in bits that the words may have. The struct decides between them."""
        return {
            bits: b"".join((value % 2**bits).to_bytes(bits // 8, "little") for value in self.values)
            for bits in ([self.stated_bits] if self.stated_bits else [64, 32])
            if all(-(2 ** (bits - 1)) <= value < 2**bits for value in self.values)
        }

    def sizes(self) -> str:
        sizes = " or ".join(f"{len(data):,} B as int{bits}" for bits, data in self.packings().items())
        return f"{len(self.values):,} words ({sizes})"


def read_words(text: str) -> Words | None:
    """None for text that is anything else."""
    match = _WORDS.fullmatch(text)
    if match is None:
        return None
    values = [int(word) for word in re.findall(r"-?[0-9]+", match["words"])]
    words = Words(values, int(match["bits"]) if match["bits"] else None)
    if not words.packings():
        raise InputError(f"the tiling's word {max(values, key=abs)} does not fit in {words.stated_bits or 64} bits")
    return words
