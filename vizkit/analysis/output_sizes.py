"""The most that one output of a notebook may hold, whatever the trace."""

CELL_BYTES = 5_000_000
MOST_TEXT = 100_000  # characters of a printed result
_LONGEST_LINE = 2000


def shortened(text: str, most: int) -> str:
    return text if len(text) <= most else f"{text[: most - 1]}…"


def printable(text: str) -> str:
    """A result's text with long lines shortened, and cut if it is long even so."""
    text = "\n".join(shortened(line, _LONGEST_LINE) for line in text.split("\n"))
    if len(text) <= MOST_TEXT:
        return text
    return f"{text[:MOST_TEXT]}\n… and {len(text) - MOST_TEXT:,} more characters. The result's fields hold everything."
