"""Install all that the tests need and run them. Arguments go to pytest."""

import sys

from environment import ROOT, install, run

install("[dev]")
run("python", "-m", "tests.support.downloads", cwd=ROOT)
run("python", "-m", "pytest", *sys.argv[1:], cwd=ROOT)
