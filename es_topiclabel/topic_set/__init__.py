"""Topics apart from the documents that they were found in. docs/topic-sets.md gives the stored format."""

from es_topiclabel.topic_set.keys import OTHER_KEY, new_key
from es_topiclabel.topic_set.parts import Category, Hits, Topic, Vectors
from es_topiclabel.topic_set.whole import TopicSet

__all__ = ["OTHER_KEY", "Category", "Hits", "Topic", "TopicSet", "Vectors", "new_key"]
