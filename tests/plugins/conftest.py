from tests.files.conftest import cli  # noqa: F401
