"""What the DWARF of a built library says: functions, structs and lines. It knows nothing of kernels."""
