"""Where a number came from, and where it went."""
