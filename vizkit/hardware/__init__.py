"""Chips, dtypes and tensors: the facts that everything else builds on."""
