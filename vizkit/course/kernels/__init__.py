"""Kernels that the exercises run around a reader's answer."""
