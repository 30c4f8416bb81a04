def rows_per_tile(ub_bytes: int) -> int:
    fitting = (ub_bytes - 1024) // (1408 + 256)  # Mul writes 256 B a row past the last buffer
    return min(fitting, 127)  # it asks for two repeats a row, and 255 is the most
