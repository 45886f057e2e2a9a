"""Programs and data that are no dependency of the project, fetched once into a cache outside the checkout.

`python -m tests.support.downloads` fetches them all.
"""

import asyncio
import fcntl
import os
import shutil
import subprocess
import sys
from collections.abc import Callable
from pathlib import Path

OPENSEARCH_VERSIONS = ("2.19", "3.5")
ELASTICSEARCH_VERSIONS = ("8.19.21",)
SPACY_PIPELINES = ("en_core_web_sm", "de_core_news_sm")
OLDER_CLIENTS = ("7.17", "8")
TOKENIZERS_LINES = ("0", "1")
LANGUAGE_MODEL = "HuggingFaceTB/SmolLM2-135M-Instruct"

# The engines refuse to run as root, and `nobody` cannot read root's home.
_CACHES = Path("/var/cache") if os.geteuid() == 0 else Path.home() / ".cache"
CACHE = Path(os.environ.get("TEST_CACHE", _CACHES / "es-topiclabel-tests"))


def opensearch(version: str) -> Path:
    """A conda environment with OpenSearch. Java 21 is the one release that both versions run on."""
    return _cached(f"opensearch-{version}", lambda folder: _install(folder, f"opensearch={version}", "openjdk=21"))


def elasticsearch(version: str) -> Path:
    """The home of Elastic's distribution for integration tests: the server with security, and few other modules."""

    def fetch(folder: Path) -> None:
        # The machine's own Maven comes first, as it knows the machine's mirrors and authorities.
        if not (maven := shutil.which("mvn")):
            maven = _cached("maven", lambda own: _install(own, "maven")) / "bin" / "mvn"
        artifact = f"org.elasticsearch.distribution.integ-test-zip:elasticsearch:{version}:zip"
        folder.mkdir(exist_ok=True)
        command = [maven, "--batch-mode", "--quiet", "dependency:copy", f"-Dartifact={artifact}", "-DoutputDirectory=."]
        environment = os.environ if shutil.which("java") else os.environ | {"JAVA_HOME": str(java())}
        subprocess.run(command, cwd=folder, env=environment, check=True)
        archive = folder / f"elasticsearch-{version}.zip"
        shutil.unpack_archive(archive, folder)
        archive.unlink()
        (folder / f"elasticsearch-{version}" / "bin" / "elasticsearch").chmod(0o755)

    return _cached(f"elasticsearch-{version}", fetch) / f"elasticsearch-{version}"


def java() -> Path:
    """The home of the JDK that came with OpenSearch."""
    return opensearch(OPENSEARCH_VERSIONS[-1]) / "lib" / "jvm"


def docker_compose() -> Path:
    folder = _cached("docker-compose", lambda folder: _install(folder, "docker-compose"))
    return next(path for path in sorted(folder.rglob("docker-compose")) if path.is_file())


def llama_cpp() -> Path:
    """The program `llama-server`, built for processors alone."""
    return _cached("llama.cpp", lambda folder: _install(folder, "llama.cpp * cpu*")) / "bin" / "llama-server"


def language_model() -> Path:
    """The file that `llama-server` loads."""

    def fetch(folder: Path) -> None:
        from huggingface_hub import snapshot_download

        from tests.support.gguf_model import convert

        source = snapshot_download(LANGUAGE_MODEL, allow_patterns=["config.json", "tokenizer*", "model.safetensors"])
        folder.mkdir(exist_ok=True)
        convert(Path(source), folder / "model.gguf")

    return _cached("language-model", fetch) / "model.gguf"


def spacy_pipelines() -> list[Path]:
    """Folders that, on the import path, make the pipelines loadable by name."""
    return [
        _cached(name, lambda folder, name=name: _unpack(folder, f"spacy-model-{name}=3.8")) / "site-packages"
        for name in SPACY_PIPELINES
    ]


def elasticsearch_client(version: str) -> Path:
    """A folder that, first on the import path, replaces the installed `elasticsearch` client."""
    return _python_package(f"elasticsearch-py-{version}", f"elasticsearch=={version}.*")


def tokenizers(major: str) -> Path:
    """The same for `tokenizers`."""
    return _python_package(f"tokenizers-{major}", "--no-deps", f"tokenizers=={major}.*")


def _python_package(name: str, *arguments: str) -> Path:
    command = [sys.executable, "-m", "pip", "install", "--quiet", "--upgrade", *arguments, "--target"]
    return _cached(name, lambda folder: subprocess.run([*command, folder], check=True))


def _cached(name: str, fetch: Callable[[Path], object]) -> Path:
    folder, done = CACHE / name, CACHE / f"{name}.done"
    umask = os.umask(0o022)
    try:
        CACHE.mkdir(parents=True, exist_ok=True)
        with (CACHE / f"{name}.lock").open("w") as lock:
            fcntl.flock(lock, fcntl.LOCK_EX)
            if not (done.exists() and folder.exists()):
                print(f"Fetching {name} into {CACHE} ...", file=sys.stderr)
                fetch(folder)
                done.touch()
    finally:
        os.umask(umask)
    return folder


def _install(folder: Path, *specs: str) -> None:
    import rattler

    async def install() -> None:
        records = await rattler.solve(["conda-forge"], specs, virtual_packages=rattler.VirtualPackage.detect())
        await rattler.install(records, folder, cache_dir=CACHE / "packages", show_progress=False)

    asyncio.run(install())


def _unpack(folder: Path, spec: str) -> None:
    """One package, without the Python and spaCy that it depends on."""
    import rattler
    from rattler.package_streaming import download_and_extract

    async def unpack() -> None:
        [records] = await rattler.Gateway().query(["conda-forge"], ["noarch"], [spec], recursive=False)
        await download_and_extract(rattler.Client(), max(records).url, folder)

    asyncio.run(unpack())


if __name__ == "__main__":
    if not os.environ.get("TEST_ENGINE_URL"):
        for version in OPENSEARCH_VERSIONS:
            opensearch(version)
        for version in ELASTICSEARCH_VERSIONS:
            elasticsearch(version)
    for version in OLDER_CLIENTS:
        elasticsearch_client(version)
    for major in TOKENIZERS_LINES:
        tokenizers(major)
    spacy_pipelines()
    docker_compose()
    llama_cpp()
    language_model()
