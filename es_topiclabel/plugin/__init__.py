"""Everything that a plugin may import. docs/plugins.md is the guide."""

from es_topiclabel.analysis.corpus import Corpus
from es_topiclabel.analysis.phrases import Phrases
from es_topiclabel.analysis.tokens import Tokens
from es_topiclabel.arrays import Floats, Ints, Mask, Sparse, sum_rows, tally, top, unit_rows
from es_topiclabel.errors import EngineError, InputError, OptionError, TopicLabelError
from es_topiclabel.options import Model, OperatorOnly
from es_topiclabel.plugin.hooks import Register, hookimpl
from es_topiclabel.plugin.methods import Clusterer, Embedder, Group, Labeler, Measure
from es_topiclabel.plugin.offline import analyse_texts, field_values
from es_topiclabel.plugin.ranking import best_labels
from es_topiclabel.plugin.request import Request
from es_topiclabel.result import Label
from es_topiclabel.wordnet import WordNet

__all__ = [
    "Clusterer",
    "Corpus",
    "Embedder",
    "EngineError",
    "Floats",
    "Group",
    "InputError",
    "Ints",
    "Label",
    "Labeler",
    "Mask",
    "Measure",
    "Model",
    "OperatorOnly",
    "OptionError",
    "Phrases",
    "Register",
    "Request",
    "Sparse",
    "Tokens",
    "TopicLabelError",
    "WordNet",
    "analyse_texts",
    "best_labels",
    "field_values",
    "hookimpl",
    "sum_rows",
    "tally",
    "top",
    "unit_rows",
]
