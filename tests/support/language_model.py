"""A real OpenAI-compatible server on loopback: llama.cpp with SmolLM2-135M-Instruct."""

import subprocess
import tempfile
from contextlib import contextmanager
from pathlib import Path

from tests.support import downloads
from tests.support.engine import _wait_until_answering, free_port

MODEL = "SmolLM2-135M-Instruct"


@contextmanager
def llama_server(key=None):
    """Yields the base URL."""
    port = free_port()
    command = [downloads.llama_cpp(), "--model", downloads.language_model(), "--alias", MODEL, "--offline"]
    command += ["--host", "127.0.0.1", "--port", str(port), "--threads", "1", "--parallel", "1", "--ctx-size", "8192"]
    # conda-forge's build has no instructions for half precision, and answers twice as fast without it.
    command += ["--cache-type-k", "f32", "--cache-type-v", "f32", "--flash-attn", "off"]
    command += ["--api-key", key] if key else []
    with tempfile.NamedTemporaryFile() as log, subprocess.Popen(command, stdout=log, stderr=log) as process:
        try:
            _wait_until_answering(f"http://127.0.0.1:{port}/health", process, Path(log.name))
            yield f"http://127.0.0.1:{port}/v1"
        finally:
            process.kill()
