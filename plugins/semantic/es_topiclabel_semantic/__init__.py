"""Embedders, and the default algorithm and labeler."""

from es_topiclabel.plugin import Register, hookimpl
from es_topiclabel_semantic.grouping import AutoClusterer
from es_topiclabel_semantic.minilm import MiniLm
from es_topiclabel_semantic.naming import AutoLabeler
from es_topiclabel_semantic.static import StaticEmbedder


@hookimpl
def register_methods(register: Register) -> None:
    register(AutoClusterer)
    register(AutoLabeler)
    register(StaticEmbedder)
    register(MiniLm)
