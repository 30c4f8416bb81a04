"""The course: its exercises, its notebooks, and the reader's own copy of them."""

from vizkit.course.catalogue import exercise

__all__ = ["exercise"]
