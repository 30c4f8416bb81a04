from vizkit import asc


def softmax_rows(
    x: asc.LocalTensor, stats: asc.LocalTensor, spread: asc.LocalTensor, rows: int, cols: int, pitch: int
) -> None:
    step = pitch // 8  # data blocks from one row to the next
    groups = asc.ceildiv(rows, 8)  # a repeat of Brcb serves 8 rows
    by_rows = asc.UnaryRepeatParams(dst_rep_stride=step, src_rep_stride=step)
    with_spread = asc.BinaryRepeatParams(
        dst_rep_stride=step, src0_rep_stride=step, src1_blk_stride=0, src1_rep_stride=1
    )

    asc.whole_reduce_max(stats, x, cols, rows, 1, 1, step, asc.ReduceOrder.ORDER_ONLY_VALUE)
    asc.brcb(spread, stats, groups, asc.BrcbRepeatParams(1, 8))
    asc.sub(x, x, spread, cols, rows, with_spread)
    asc.exp(x, x, cols, rows, by_rows)

    asc.whole_reduce_sum(stats, x, cols, rows, 1, 1, step)
    asc.brcb(spread, stats, groups, asc.BrcbRepeatParams(1, 8))
    asc.div(x, x, spread, cols, rows, with_spread)
