"""Everything that a plugin may import. docs/plugins.md is the guide."""

from es_topiclabel.analysis.corpus import Corpus
from es_topiclabel.analysis.phrases import Phrases
from es_topiclabel.analysis.space import Space
from es_topiclabel.analysis.tokens import Tokens
from es_topiclabel.analysis.wordnet import WordNet
from es_topiclabel.base.arrays import (
    Floats,
    Ints,
    Mask,
    Matrix,
    Sparse,
    count_pairs,
    membership,
    sum_rows,
    tally,
    top,
    unit_rows,
)
from es_topiclabel.base.atomic import replacing
from es_topiclabel.base.compiled import prefer_compiled
from es_topiclabel.base.errors import EngineError, InputError, OptionError, TopicLabelError
from es_topiclabel.contract.hooks import Register, hookimpl
from es_topiclabel.contract.methods import Clusterer, Embedder, Group, Labeler, Measure, Request
from es_topiclabel.contract.ranking import best_labels
from es_topiclabel.contract.subjects import GENERAL, GeneralTaxonomy
from es_topiclabel.contract.support import Evidence, Subject, Support
from es_topiclabel.options import Model, OperatorOnly
from es_topiclabel.pipeline.offline import analyse_texts, content_stems, field_values, general_subjects
from es_topiclabel.result import Label

__all__ = [
    "GENERAL",
    "Clusterer",
    "Corpus",
    "Embedder",
    "EngineError",
    "Evidence",
    "Floats",
    "GeneralTaxonomy",
    "Group",
    "InputError",
    "Ints",
    "Label",
    "Labeler",
    "Mask",
    "Matrix",
    "Measure",
    "Model",
    "OperatorOnly",
    "OptionError",
    "Phrases",
    "Register",
    "Request",
    "Space",
    "Sparse",
    "Subject",
    "Support",
    "Tokens",
    "TopicLabelError",
    "WordNet",
    "analyse_texts",
    "best_labels",
    "content_stems",
    "count_pairs",
    "field_values",
    "general_subjects",
    "hookimpl",
    "membership",
    "prefer_compiled",
    "replacing",
    "sum_rows",
    "tally",
    "top",
    "unit_rows",
]
