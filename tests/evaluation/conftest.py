from tests.files.conftest import cli  # noqa: F401
from tests.workbench.conftest import browser, new_page, page  # noqa: F401
