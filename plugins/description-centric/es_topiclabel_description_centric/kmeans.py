"""Methods in which k-means only finds the dominant topics; its groups are dropped once they have names."""

from collections.abc import Sequence

from es_topiclabel.plugin import Corpus, Label, Request, sum_rows, unit_rows
from es_topiclabel_description_centric.candidates import Candidates, SizeWeight
from es_topiclabel_description_centric.label_first import LabelFirstClusterer


class DescriptiveKMeans(LabelFirstClusterer):
    """The phrases nearest each k-means centroid become labels, and a label gets the hits that contain it (Weiss)."""

    name = "descriptive_kmeans"

    size_weight: SizeWeight = 0.3

    def _name_topics(self, corpus: Corpus, count: int, request: Request) -> Sequence[Sequence[Label]]:
        topics = request.clusterer("kmeans", clusters=count).cluster(corpus, request)
        centroids = (unit_rows(sum_rows(corpus.tfidf, [topic.rows]))[0] for topic in topics)
        return Candidates(corpus, request).nearest(centroids, len(topics), self.size_weight)


class TopicalKMeans(LabelFirstClusterer):
    """Each k-means cluster's most informative noun phrase is a label, and gets the hits that contain it (Hoppe)."""

    name = "topical_kmeans"

    def _name_topics(self, corpus: Corpus, count: int, request: Request) -> Sequence[Sequence[Label]]:
        topics = request.clusterer("kmeans", clusters=count).cluster(corpus, request)
        return request.labeler("informativeness").label(corpus, topics, request)
