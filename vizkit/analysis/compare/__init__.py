"""Two runs side by side, and a run beside a device's output."""
