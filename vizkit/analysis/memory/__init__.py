"""Which bytes of which memory each event touches, and what they held."""
