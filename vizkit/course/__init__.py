"""The course: its notebooks, and the reader's own copy of them."""
