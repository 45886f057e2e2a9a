import shutil
from contextlib import ExitStack
from functools import cache
from pathlib import Path

import pytest

from tests.support import shop
from tests.support.engine import temporary_index
from tests.support.server import Server


@pytest.fixture(scope="session")
def index(each_engine_url):
    with temporary_index(each_engine_url, shop.products(), mappings=shop.MAPPINGS) as name:
        yield name


@pytest.fixture(scope="session")
def proxy_before():
    """pytest keeps one value of a fixture at a time, and would start a server at each change of engine."""
    with ExitStack() as servers:
        yield cache(lambda url: servers.enter_context(Server("--upstream", url)))


@pytest.fixture(scope="session")
def proxy(proxy_before, each_engine_url):
    return proxy_before(each_engine_url)


@pytest.fixture(scope="session")
def shop_index(engine_url):
    """For what does not depend on the engine's version."""
    with temporary_index(engine_url, shop.products(), mappings=shop.MAPPINGS) as name:
        yield name


@pytest.fixture(scope="session")
def with_faulty_plugin(tmp_path_factory):
    """The environment of a server that has faulty_plugin.py installed."""
    folder = tmp_path_factory.mktemp("plugin")
    shutil.copy(Path(__file__).with_name("faulty_plugin.py"), folder)
    (about := folder / "faulty-1.dist-info").mkdir()
    (about / "METADATA").write_text("Name: faulty\nVersion: 1\n")
    (about / "entry_points.txt").write_text("[es_topiclabel]\nfaulty = faulty_plugin\n")
    return {"PYTHONPATH": str(folder)}
