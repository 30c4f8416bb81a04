WRONG = {"cpp_tail": ("first >= data.totalLen", "data.totalLen - first <= 0", "gm-out-of-bounds")}
