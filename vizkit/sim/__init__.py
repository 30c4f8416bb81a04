"""One launch: memories, queues, flags, block scheduling and recording."""
