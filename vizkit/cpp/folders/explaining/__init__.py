"""Why a tiler chose its key, and which line set each field. A probed copy of the tiler tells, never the real one."""
