"""What a plugin's own command needs. Import it inside `register_commands`: it loads the command-line libraries."""

from es_topiclabel.base.atomic import check_target
from es_topiclabel.base.json_types import Json
from es_topiclabel.console.engine_flags import Connect, engine_flags
from es_topiclabel.console.model_flags import model_flags
from es_topiclabel.console.terminal import print_json, printable, progress, show, warn
from es_topiclabel.search.connection import Connection, index_path, send
from es_topiclabel.sources.files import read_records, read_text

__all__ = [
    "Connect",
    "Connection",
    "Json",
    "check_target",
    "engine_flags",
    "index_path",
    "model_flags",
    "print_json",
    "printable",
    "progress",
    "read_records",
    "read_text",
    "send",
    "show",
    "warn",
]
