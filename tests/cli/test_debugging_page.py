import re
import shlex
from pathlib import Path

PAGE = Path(__file__).parents[2] / "docs/debugging.md"


def test_each_command_of_the_walk_through_prints_what_the_page_shows(command):
    page = PAGE.read_text(encoding="utf-8")
    Path("tiling.log").write_text(re.search(r"```log\n(.*?)```", page, re.S)[1])
    statuses = []
    for typed, shown in re.findall(r"```sh\nvizkit (.*?)```\s*```text\n(.*?)```", page, re.S):
        result = command(*shlex.split(typed.replace("\\\n", " ")))
        assert [line for line in shown.splitlines() if line not in result.out] == [], result.out + result.err
        statuses.append(result.status)
    assert statuses == [0, 1, 1, 0, 0]
