"""Description-centric methods: find good names first, then give each name its documents."""

from es_topiclabel.plugin import Register, hookimpl
from es_topiclabel_description_centric.kmeans import DescriptiveKMeans, TopicalKMeans
from es_topiclabel_description_centric.lingo import Lingo


@hookimpl
def register_methods(register: Register) -> None:
    register(Lingo)
    register(DescriptiveKMeans)
    register(TopicalKMeans)
