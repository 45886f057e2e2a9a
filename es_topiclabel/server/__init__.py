"""The middleware, as an ASGI app."""

from es_topiclabel.server.app import create_app
from es_topiclabel.server.settings import Settings

__all__ = ["Settings", "create_app"]
