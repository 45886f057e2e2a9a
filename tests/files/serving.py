"""The product's own server commands, for browser tests, the benchmark and the screenshot."""

import re
import subprocess
import sys
import threading
from contextlib import contextmanager

COMMAND = [sys.executable, "-c", "from es_topiclabel.cli import main; main()"]


@contextmanager
def workbench_url(*arguments, env=None):
    """Run `es-topiclabel ARGUMENTS` on a free port, and yield the address of its workbench."""
    command = [*COMMAND, *arguments, "--port", "0"]
    with subprocess.Popen(command, stdout=subprocess.PIPE, stderr=subprocess.STDOUT, text=True, env=env) as server:
        try:
            said = []
            for line in server.stdout:
                said.append(line)
                if address := re.search(r"http://127\.0\.0\.1:\d+", line):
                    break
            else:
                raise RuntimeError(f"The server did not start: {''.join(said)}")
            # A full pipe would block the server.
            threading.Thread(target=server.stdout.read, daemon=True).start()
            yield f"{address[0]}/_topiclabel/"
        finally:
            server.terminate()
