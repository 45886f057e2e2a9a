"""Install all that the tests need and run them in parallel. Arguments go to pytest; `--quick` is the quick tier."""

import sys

from environment import ROOT, install, run

install("[dev]")
# Tests start many programs, and where Python may not write bytecode each would compile the project anew.
run("python", "-m", "compileall", "-q", "es_topiclabel", "plugins", cwd=ROOT)
if "--quick" not in sys.argv:
    run("python", "-m", "tests.support.downloads", cwd=ROOT)
run("python", "-m", "pytest", "--numprocesses=auto", "--maxprocesses=8", *sys.argv[1:], cwd=ROOT)
