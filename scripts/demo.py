"""Install the project and run its demo. Arguments go to `es-topiclabel demo`."""

import sys

from environment import install, run

install()
run("es-topiclabel", "demo", *sys.argv[1:])
