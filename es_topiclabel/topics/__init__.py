"""Topic sets, how they are learnt from groups, and how documents are assigned to them. See docs/topic-sets.md."""

from es_topiclabel.topics.keys import OTHER_KEY, new_key
from es_topiclabel.topics.parts import Category, Hits, Topic, Vectors
from es_topiclabel.topics.topic_set import TopicSet

__all__ = ["OTHER_KEY", "Category", "Hits", "Topic", "TopicSet", "Vectors", "new_key"]
