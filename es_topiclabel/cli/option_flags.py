"""One flag for each option."""

import os
from collections.abc import Collection

from es_topiclabel.console.flags import Decorator
from es_topiclabel.console.model_flags import ListForm, model_flags
from es_topiclabel.options import Options
from es_topiclabel.sources.files import read_text

SEARCH_OPTIONS = ("window", "count_all", "selected", "topic_aggs", "topics_by_relevance", "diversify")
"""The options that mean nothing without a search."""
ENGINE_OPTIONS = SEARCH_OPTIONS[1:]
"""Those of them that also need an engine."""


def option_flags(without: Collection[str] = ()) -> Decorator:
    lists = {
        "banned_labels": ListForm("LABEL", "Repeat it for more.", lambda label: [label]),
        "synonyms": ListForm("RULE|FILE", "Give one rule, or a file of them.", _synonym_rules),
    }
    return model_flags(Options, "Topics", without, lists)


def _synonym_rules(text: str) -> list[str]:
    if ("," in text or "=>" in text) and not os.path.isfile(text):  # noqa: PTH113 - Path raises for a long rule.
        return [text]
    return [line for line in read_text(text).splitlines() if line.strip() and not line.lstrip().startswith("#")]
