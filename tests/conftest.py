"""Fixtures for real components. Each is fetched and started only when a test asks for it, and lasts for the session.

engine_url       OpenSearch 3.5
each_engine_url  runs the test on OpenSearch 2.19 and on 3.5
shim_url         `engine_url` as the `elasticsearch` client accepts it
spacy_pipelines  makes en_core_web_sm and de_core_news_sm loadable by name, in subprocesses too
wordnet_folder   Debian's wordnet-base, or TEST_WORDNET
chromium_path    for Playwright's `executable_path`: Chromium on PATH, or TEST_CHROMIUM
docker_compose   the path of the program

TEST_ENGINE_URL replaces both engines with a running Elasticsearch or OpenSearch. Fill an engine with
`tests.support.engine.temporary_index`. WordNet and Chromium are system packages: a test that lacks one is skipped,
but fails where CI is set.
"""

import os
import shutil
from contextlib import ExitStack
from functools import cache
from pathlib import Path

import pytest
from hypothesis import HealthCheck, settings

from tests.support import downloads
from tests.support.engine import OpenSearch
from tests.support.shim import elasticsearch_shim

settings.register_profile(
    "quick", max_examples=40, derandomize=True, deadline=None, suppress_health_check=[HealthCheck.too_slow]
)
settings.load_profile("quick")

GIVEN_ENGINE = os.environ.get("TEST_ENGINE_URL", "").rstrip("/")


@pytest.fixture(scope="session")
def url_of_engine():
    with ExitStack() as engines:
        yield cache(lambda version: GIVEN_ENGINE or engines.enter_context(OpenSearch(version)).url)


@pytest.fixture(scope="session")
def engine_url(url_of_engine):
    return url_of_engine(downloads.ENGINE_VERSIONS[-1])


@pytest.fixture(scope="session", params=["given"] if GIVEN_ENGINE else downloads.ENGINE_VERSIONS)
def each_engine_url(request, url_of_engine):
    return url_of_engine(request.param)


@pytest.fixture(scope="session")
def shim_url(engine_url):
    with elasticsearch_shim(engine_url) as url:
        yield url


@pytest.fixture(scope="session")
def spacy_pipelines():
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
def docker_compose():
    return downloads.docker_compose()


def _lacking(what):
    (pytest.fail if os.environ.get("CI") else pytest.skip)(f"This test needs {what}.")
