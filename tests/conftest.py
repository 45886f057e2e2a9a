"""Fixtures for real components. Each is fetched and started only when a test asks for it, and lasts for the session.

engine_url       OpenSearch 3.5
each_engine_url  runs the test on OpenSearch 2.19 and 3.5, and on Elasticsearch 8.19 if not marked `opensearch_only`
elastic_url      Elasticsearch 8.19
shim_url         `engine_url` as the `elasticsearch` client accepts it
spacy_pipelines  makes en_core_web_sm and de_core_news_sm loadable by name, in subprocesses too
wordnet_folder   Debian's wordnet-base, or TEST_WORDNET
chromium_path    for Playwright's `executable_path`: Chromium on PATH, or TEST_CHROMIUM
docker_compose   the path of the program
network          for a test that itself installs packages or fetches a model

A test that uses one of them is marked `slow`, and `--quick` leaves it out. All workers share the engines, so a test
touches only indices that it made.

TEST_ENGINE_URL replaces the engines with a running Elasticsearch or OpenSearch. Fill an engine with
`tests.support.engine.temporary_index`. WordNet and Chromium are system packages: a test that lacks one is skipped,
but fails where CI is set.
"""

import os
import shutil
from contextlib import ExitStack
from pathlib import Path

import pytest
from hypothesis import HealthCheck, settings

from tests.support import downloads
from tests.support.engine import is_elasticsearch
from tests.support.shared_engines import ELASTICSEARCH, OPENSEARCH, engine_keeper, shared_engine
from tests.support.shim import elasticsearch_shim

settings.register_profile(
    "quick", max_examples=40, derandomize=True, deadline=None, suppress_health_check=[HealthCheck.too_slow]
)
settings.load_profile("quick")

GIVEN_ENGINE = os.environ.get("TEST_ENGINE_URL", "").rstrip("/")
SLOW_FIXTURES = {"url_of_engine", "chromium_path", "libreoffice", "wordnet_folder", "network"}

# The workers already fill the cores. Every program that a test starts inherits these.
for variable in ("OMP_NUM_THREADS", "OPENBLAS_NUM_THREADS", "RAYON_NUM_THREADS"):
    os.environ.setdefault(variable, "1")


def pytest_addoption(parser):
    parser.addoption("--quick", action="store_true", help="only the tests that need no engine, browser or download")


def pytest_configure(config):
    config.addinivalue_line("markers", "opensearch_only: needs what the tests' Elasticsearch lacks")
    if config.getoption("quick"):
        config.option.markexpr = f"({config.option.markexpr}) and not slow" if config.option.markexpr else "not slow"
        # A quick test that wants a model then fails on every machine, and not only on a new one.
        os.environ |= {"HF_HUB_OFFLINE": "1", "HF_HUB_CACHE": str(downloads.CACHE / "no-models")}
    if not hasattr(config, "workerinput"):
        stack = ExitStack()
        config.add_cleanup(stack.close)
        os.environ["TEST_ENGINE_KEEPER"] = stack.enter_context(engine_keeper())


@pytest.hookimpl(tryfirst=True)
def pytest_collection_modifyitems(config, items):
    if not config.getoption("quick"):
        items[:] = filter(_suits_its_engine, items)
    for item in items:
        if SLOW_FIXTURES.intersection(item.fixturenames):
            item.add_marker("slow")


def _suits_its_engine(item):
    if "elastic_url" in item.fixturenames:
        return not GIVEN_ENGINE or is_elasticsearch(GIVEN_ENGINE)
    if item.get_closest_marker("opensearch_only"):
        name = item.callspec.params["each_engine_url"]
        return not is_elasticsearch(GIVEN_ENGINE) if GIVEN_ENGINE else name in OPENSEARCH
    return True


@pytest.fixture(scope="session")
def url_of_engine():
    return lambda name: GIVEN_ENGINE or shared_engine(os.environ["TEST_ENGINE_KEEPER"], name)


@pytest.fixture(scope="session")
def network():
    """It only marks the test."""


@pytest.fixture(scope="session")
def engine_url(url_of_engine):
    return url_of_engine(OPENSEARCH[-1])


@pytest.fixture(scope="session", params=["given"] if GIVEN_ENGINE else OPENSEARCH + ELASTICSEARCH)
def each_engine_url(request, url_of_engine):
    return url_of_engine(request.param)


@pytest.fixture(scope="session", params=["given"] if GIVEN_ENGINE else ELASTICSEARCH)
def elastic_url(request, url_of_engine):
    return url_of_engine(request.param)


@pytest.fixture(scope="session")
def shim_url(engine_url):
    with elasticsearch_shim(engine_url) as url:
        yield url


@pytest.fixture(scope="session")
def spacy_pipelines(network):
    with pytest.MonkeyPatch.context() as patch:
        for folder in downloads.spacy_pipelines():
            patch.syspath_prepend(folder)
            patch.setenv("PYTHONPATH", str(folder), prepend=os.pathsep)
        yield downloads.SPACY_PIPELINES


@pytest.fixture(scope="session")
def wordnet_folder():
    folder = Path(os.environ.get("TEST_WORDNET", "/usr/share/wordnet"))
    if not (folder / "data.noun").exists():
        _lacking("WordNet: install Debian's wordnet-base or set TEST_WORDNET")
    return folder


@pytest.fixture(scope="session")
def chromium_path():
    programs = (os.environ.get("TEST_CHROMIUM", ""), "chromium", "chromium-browser", "google-chrome")
    return next(filter(None, map(shutil.which, programs)), None) or _lacking(
        "Chromium: install it or set TEST_CHROMIUM"
    )


@pytest.fixture(scope="session")
def docker_compose(network):
    return downloads.docker_compose()


def _lacking(what):
    (pytest.fail if os.environ.get("CI") else pytest.skip)(f"This test needs {what}.")
