"""The workbench: a page for looking at topics, and the routes that let it work on files."""

from es_topiclabel.server.workbench.endpoints import routes

__all__ = ["routes"]
