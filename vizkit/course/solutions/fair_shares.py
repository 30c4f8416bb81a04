from vizkit import asc


def my_share(total_len: int) -> tuple[int, int]:
    block = asc.get_block_idx()
    small, leftovers = divmod(total_len, asc.get_block_num())
    first = block * small + min(block, leftovers)  # each earlier block may have taken a leftover
    return first, small + 1 if block < leftovers else small
