"""The real `es-topiclabel demo --web`, for a test and for the README's picture."""

import re
import subprocess
import sys
from contextlib import contextmanager

COMMAND = [sys.executable, "-c", "from es_topiclabel.cli import main; main()"]


@contextmanager
def demo_url():
    with subprocess.Popen([*COMMAND, "demo", "--web", "--port", "0"], stdout=subprocess.PIPE, text=True) as server:
        try:
            yield re.search(r"http://\S+", server.stdout.readline())[0]
        finally:
            server.terminate()
