"""What a plugin that brings the general taxonomy gives the host, which hands it on to all methods."""

from collections.abc import Sequence
from typing import Protocol

from es_topiclabel.analysis.corpus import Corpus
from es_topiclabel.base.arrays import Floats
from es_topiclabel.contract.methods import Embedder
from es_topiclabel.contract.support import Subject

GENERAL = "general"
"""Its name in the option `taxonomy`."""


class GeneralTaxonomy(Protocol):
    def subjects(self, language: str) -> Sequence[Subject]:
        """Those that have a name in this language."""

    def shares(self, corpus: Corpus, embedder: Embedder | None) -> tuple[Sequence[Subject], Floats]:
        """As `Support.subjects`. The embedder is the one behind the corpus's vectors, if it understands them."""
