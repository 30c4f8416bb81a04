from hypothesis import settings

from tests.browser import browser, tab  # noqa: F401  (fixtures)

settings.register_profile("vizkit", derandomize=True, deadline=None)
settings.load_profile("vizkit")
