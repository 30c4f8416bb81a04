"""A file of each released format opens whole. The lines beside a file are what the release that saved it showed."""

import json
import zipfile
from pathlib import Path

import pytest

import vizkit
from tests.trace.fingerprints import fingerprints

SAVED = Path(__file__).parent / "saved"


def shown_by_its_release(name):
    return (SAVED / f"{name}.txt").read_text().splitlines()


@pytest.mark.parametrize(("name", "version"), [("format-1-every-instruction", 1), ("format-2", 2)])
def test_every_instruction_gives_the_events_replay_and_outputs_of_its_release(name, version):
    with zipfile.ZipFile(SAVED / f"{name}.vkt") as archive:
        assert json.loads(archive.read("trace.json"))["version"] == version
    assert fingerprints(vizkit.load(SAVED / f"{name}.vkt")) == shown_by_its_release(name)


def test_a_file_of_format_1_keeps_its_meaning_when_it_is_saved_again(tmp_path):
    vizkit.load(SAVED / "format-1-every-instruction.vkt").save(tmp_path / "again.vkt")
    assert fingerprints(vizkit.load(tmp_path / "again.vkt")) == shown_by_its_release("format-1-every-instruction")
