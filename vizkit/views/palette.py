"""The colours that views share. Each core and each pipe has one, the same in every view."""

# player.css repeats those that the player uses, beside their dark counterparts.
INK, MUTED, LINE, GROUND, INPUT, DANGER = "#172033", "#5d687c", "#cbd2de", "#f2f4f8", "#64748b", "#c62828"
WARNING = "#e69f00"

# After Okabe and Ito's set for colour-blind readers, with neighbours far apart. Cores are also always numbered.
CORES = ("#2f8fdb", "#e69f00", "#00a878", "#d873ab", "#8b7be8", "#e2661a", "#4fc3d9", "#a3b018")
# Dark enough for white text, and light enough for a line on a dark page.
PIPE_COLORS = {"S": "#6b7689", "MTE2": "#1f74d0", "V": "#0d8664", "MTE3": "#c8501e"}


def core_color(block: int) -> str:
    return CORES[block % len(CORES)]
