"""Description-aware methods: documents belong together because they share the words that will name them."""

from es_topiclabel.plugin import Register, hookimpl
from es_topiclabel_description_aware.frequent_terms import FrequentTerms
from es_topiclabel_description_aware.stc import SuffixTreeClustering
from es_topiclabel_description_aware.subsumption import Subsumption


@hookimpl
def register_methods(register: Register) -> None:
    register(SuffixTreeClustering)
    register(FrequentTerms)
    register(Subsumption)
