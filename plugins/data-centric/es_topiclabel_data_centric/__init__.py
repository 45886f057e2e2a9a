"""Data-centric methods: group the documents first, then look for names."""

from es_topiclabel.plugin import Register, hookimpl
from es_topiclabel_data_centric.kmeans import KMeans
from es_topiclabel_data_centric.wcc import WeightedCentroidCovering


@hookimpl
def register_methods(register: Register) -> None:
    register(KMeans)
    register(WeightedCentroidCovering)
