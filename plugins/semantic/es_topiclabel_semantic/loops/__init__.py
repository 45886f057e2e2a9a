"""The default's hot loops, in Cython's pure-Python mode. docs/development.md tells how they are built."""

from es_topiclabel.plugin import prefer_compiled

prefer_compiled(__path__)
