"""One colour for each core and each pipe, the same in every view."""

# After Okabe and Ito's set for colour-blind readers, with neighbours far apart. Cores are also always numbered.
CORES = ("#2f8fdb", "#e69f00", "#00a878", "#d873ab", "#8b7be8", "#e2661a", "#4fc3d9", "#a3b018")
# Dark enough for white text, and light enough for a line on a dark page.
PIPES = {"S": "#6b7689", "MTE2": "#1f74d0", "V": "#0d8664", "MTE3": "#c8501e"}


def core_color(block: int) -> str:
    return CORES[block % len(CORES)]
