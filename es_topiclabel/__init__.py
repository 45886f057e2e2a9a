"""Turns search hits into a few well-named topics, and measures each name."""

from importlib.metadata import version as _version

from es_topiclabel.base.errors import EngineError, InputError, OptionError, PluginError, TopicLabelError
from es_topiclabel.options import Options
from es_topiclabel.result import Cluster, Label, Labeling, Member, Result
from es_topiclabel.topic_labeler import TopicLabeler
from es_topiclabel.topics import Topic, TopicSet

__version__ = _version("es-topiclabel")

__all__ = [
    "Cluster",
    "EngineError",
    "InputError",
    "Label",
    "Labeling",
    "Member",
    "OptionError",
    "Options",
    "PluginError",
    "Result",
    "Topic",
    "TopicLabelError",
    "TopicLabeler",
    "TopicSet",
    "__version__",
]
