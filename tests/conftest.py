import os
import re
import sys

import pytest
from hypothesis import settings

from tests.browser import browser, tab  # noqa: F401  (fixtures)
from vizkit import InputError
from vizkit.cpp.building.compiler import find_compiler

settings.register_profile("vizkit", derandomize=True, deadline=None)
settings.load_profile("vizkit")


def pytest_collection_modifyitems(items):
    """Without a C++ compiler, the tests that need one are skipped, except in CI."""
    try:
        find_compiler()
    except InputError as error:
        for item in items:
            if re.search(r"cpp|\[crash\]", item.nodeid) and not os.environ.get("CI"):
                item.add_marker(pytest.mark.skip(reason=str(error)))


@pytest.fixture(autouse=True)
def _import_hook_removed():
    """The command installs an import hook for the rest of its process, and tests run it in theirs."""
    yield
    sys.meta_path[:] = [finder for finder in sys.meta_path if not finder.__module__.startswith("vizkit.")]
