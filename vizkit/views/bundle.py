"""The player's JavaScript and style as one string, which player/loader.js links in the browser.

The linking is our own, because each ready-made way asks more of users or of the pages:

- A page is one file that works offline, and a notebook's output has no address, so there is nothing for the browser to
  resolve `./model/scene.js` against.
- An import map would name the modules, but it belongs to the whole document. JupyterLab's document is not ours, and
  not every browser takes a map once a module has loaded.
- A bundler such as esbuild needs Node or a native program to install from source, or else a built copy of the player
  in the repository that can fall behind its source.

So each module becomes a blob, and only the addresses in its imports are rewritten. The browser does the rest. In
return, the player's modules may use only `import ... from "./relative.js";`, and none may import another in a circle.
"""

import base64
import functools
import hashlib
import json
import re
import zlib
from pathlib import Path

_FOLDER = Path(__file__).resolve().parent / "player"
_IMPORT = re.compile(r'^(import [^;]*? from )"(\.[^"]+)";', re.MULTILINE)
_DOC_COMMENT = re.compile(r"/\*\*.*?\*/", re.DOTALL)


def _code(path: Path) -> str:
    return _DOC_COMMENT.sub("", path.read_text("utf-8"))


def _add_module(path: Path, modules: dict[Path, str]) -> int:
    """Add a module after those that it imports. Returns its position."""
    if path not in modules:
        modules[path] = _IMPORT.sub(
            lambda found: f'{found[1]}"vizkit:{_add_module((path.parent / found[2]).resolve(), modules)}";', _code(path)
        )
    return list(modules).index(path)


@functools.cache
def _packed() -> str:
    modules: dict[Path, str] = {}
    _add_module(_FOLDER / "main.js", modules)
    sheets = [_FOLDER / "player.css", _FOLDER / "frame" / "frame.css", *sorted(_FOLDER.glob("panels/*.css"))]
    contents = {"modules": list(modules.values()), "style": "".join(sheet.read_text("utf-8") for sheet in sheets)}
    return base64.b64encode(zlib.compress(json.dumps(contents).encode(), 9)).decode()


def element_tag() -> str:
    """A page cannot redefine a tag, so each version of the code has its own."""
    return f"vk-player-{hashlib.sha256(_packed().encode()).hexdigest()[:10]}"


def element_script() -> str:
    # A classic script: JupyterLab runs those again when it attaches an output.
    loader = re.sub(r"^export ", "", _code(_FOLDER / "loader.js"), flags=re.MULTILINE)
    return f'(() => {{\n{loader}\ndefineElement("{element_tag()}", "{_packed()}");\n}})();'


def widget_module() -> str:
    return f'{_code(_FOLDER / "loader.js")}\nexport default widgetModule("{_packed()}");\n'
