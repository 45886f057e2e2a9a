from tests.files.conftest import browser, cli, page, problems  # noqa: F401
