"""Topics, names and summaries that a language model proposes and the hits must bear out. docs/llm.md is the guide."""

from es_topiclabel.plugin import Register, hookimpl
from es_topiclabel_generative.context import hits_by_turns
from es_topiclabel_generative.editor import Editor
from es_topiclabel_generative.labeler import LanguageModel

__all__ = ["hits_by_turns"]


@hookimpl
def register_methods(register: Register) -> None:
    register(Editor)
    register(LanguageModel)
