"""Data-centric and keyword methods: group the documents first, then look for names."""

from es_topiclabel.plugin import Register, hookimpl
from es_topiclabel_data_centric.kmeans import BisectingKMeans, KMeans
from es_topiclabel_data_centric.majorclust import MajorClust
from es_topiclabel_data_centric.noun_phrases import Informativeness, NounPhrases
from es_topiclabel_data_centric.popescul import ChiSquare, FrequentPredictiveWords
from es_topiclabel_data_centric.rsp import RepeatedStringPatterns
from es_topiclabel_data_centric.title import Title
from es_topiclabel_data_centric.wcc import WeightedCentroidCovering


@hookimpl
def register_methods(register: Register) -> None:
    register(KMeans)
    register(BisectingKMeans)
    register(MajorClust)
    register(WeightedCentroidCovering)
    register(FrequentPredictiveWords)
    register(ChiSquare)
    register(RepeatedStringPatterns)
    register(NounPhrases)
    register(Informativeness)
    register(Title)
