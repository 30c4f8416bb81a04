"""A folder of offline players, with an index of their posters."""

import base64
import os
import re
from collections.abc import Iterable
from html import escape
from pathlib import Path

from vizkit.trace import Recording
from vizkit.trace.files import refuse_foreign, write_text
from vizkit.views.display import Player, html_page

# Group, name, description, verdict and recording.
Entry = tuple[str, str, str, str, Recording]

_STYLE = """
body { color: light-dark(#172033, #edf1f8); }
a { color: inherit; }
p { margin: 0; color: light-dark(#5d687c, #9aa6ba); }
main { padding: 44px 32px; }
h1 { margin: 0 0 6px; font-size: 36px; letter-spacing: -0.02em; }
h1 + p { max-width: 70ch; font-size: 16px; }
h2 { margin: 38px 0 12px; font: 600 19px ui-monospace, Menlo, Consolas, monospace; }
h3 { margin: 12px 16px 4px; font-size: 16px; }
.cards { display: grid; grid-template-columns: repeat(auto-fill, minmax(330px, 1fr)); gap: 18px; }
.card { display: flex; flex-direction: column; overflow: hidden; overflow-wrap: anywhere; text-decoration: none;
  border: 1px solid light-dark(#cbd2de, #3a455a); border-radius: 12px; background: light-dark(#ffffff, #19202e); }
.card:hover { border-color: #2f8fdb; box-shadow: 0 4px 18px #2f8fdb44; }
.card img { width: 100%; }
.card p { margin: 0 16px 12px; }
.card .verdict { margin-top: auto; color: inherit; font-size: 12px; font-weight: 600; }
.back { padding: 10px 14px 0; }
"""
_HEADING = "<h1>See inside an Ascend kernel</h1>"
_INTRODUCTION = (
    f"{_HEADING}<p>Each picture is a real run on a simulated vector core. Open one to watch "
    "the data move between global memory, each core's unified buffer and the vector lanes, step by step.</p>"
)
_BACK = '<p class="back"><a href="index.html">All examples</a>'


def refuse_foreign_index(folder: str | os.PathLike[str]) -> None:
    refuse_foreign(Path(folder).expanduser() / "index.html", _HEADING)


def _file_name(group: str, name: str, taken: set[str]) -> str:
    stem = candidate = re.sub(r"[^a-z0-9_]+", "-", f"{group}-{name}".lower()).strip("-")[:80] or "trace"
    while candidate in taken:
        candidate = f"{stem}-{len(taken)}" if candidate == stem else f"{candidate}-1"
    taken.add(candidate)
    return f"{candidate}.html"


def write_gallery(folder: str | os.PathLike[str], entries: Iterable[Entry]) -> Path:
    """Write a page for each entry, and index.html, whose path is returned."""
    root, taken = Path(folder).expanduser(), {"index"}
    pages = {_file_name(entry[0], entry[1], taken): entry for entry in entries}
    refuse_foreign_index(root)
    for file_name in pages:
        refuse_foreign(root / file_name, _BACK)

    cards: dict[str, str] = {}
    for file_name, (group, name, description, verdict, recording) in pages.items():
        player = Player(recording)
        back = f"{_BACK} / <b>{escape(name)}</b>: {escape(description)}</p>"
        write_text(root / file_name, html_page(f"{group}: {name} · vizkit", back + player.fragment(), _STYLE))
        cards[group] = cards.get(group, "") + (
            f'<a class="card" href="{file_name}">'
            f'<img alt="" src="data:image/png;base64,{base64.b64encode(player.poster).decode()}">'
            f'<h3>{escape(name)}</h3><p>{escape(description)}</p><p class="verdict">{escape(verdict)}</p></a>\n'
        )
    groups = "".join(f'<h2>{escape(group)}</h2>\n<div class="cards">\n{html}</div>\n' for group, html in cards.items())
    write_text(root / "index.html", html_page("vizkit gallery", f"<main>{_INTRODUCTION}\n{groups}</main>", _STYLE))
    return root / "index.html"
