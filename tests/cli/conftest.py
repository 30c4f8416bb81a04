from types import SimpleNamespace

import pytest

from vizkit.cli import main


@pytest.fixture
def command(tmp_path, monkeypatch, capsys):
    """Run `vizkit WORD...` in an empty folder, and give its exit status and what it printed."""
    monkeypatch.chdir(tmp_path)
    monkeypatch.syspath_prepend(tmp_path)  # so that the path is restored after a kernel file is imported

    def run(*words):
        with pytest.raises(SystemExit) as ending:
            main([str(word) for word in words])
        out, err = capsys.readouterr()
        return SimpleNamespace(status=ending.value.code, out=out, err=err)

    return run
