"""A `_search_with_clusters` request, in either dialect, from its body and its URL."""

from collections.abc import Mapping, Sequence
from typing import Annotated, Any, Self

from pydantic import BeforeValidator, Field

from es_topiclabel import OptionError
from es_topiclabel.base.json_types import Json
from es_topiclabel.options import Model
from es_topiclabel.server.carrot2.translation import Algorithm, Translation, find_algorithm, translate
from es_topiclabel.sources.records import HIT_SECTIONS

TEXT_FIELDS = ("title", "content")
SITE = "site"
_LOGICAL_FIELDS = (*TEXT_FIELDS, "language", "url")
_MAPPING_PREFIX = "field_mapping_"
_BY_URL = Algorithm({"group_by": SITE, "labels_per_cluster": 1, "min_cluster_size": 2})


def _logical_fields(mapping: object) -> object:
    if not isinstance(mapping, Mapping):
        return mapping
    known = {key.lower(): specs for key, specs in mapping.items() if key.lower() in _LOGICAL_FIELDS and specs}
    return {key: [specs] if isinstance(specs, str) else specs for key, specs in known.items()}


def _blank_as_none(value: object) -> object:
    return None if isinstance(value, str) and not value.strip() else value


class ClusteringRequest(Model):
    search_request: Json = Field(default_factory=dict)
    query_hint: str
    field_mapping: Annotated[dict[str, list[str]], BeforeValidator(_logical_fields)]
    algorithm: str = "Lingo"
    attributes: Json = Field(default_factory=dict)
    language: str | None = None
    max_hits: Annotated[Annotated[int, Field(ge=0)] | None, BeforeValidator(_blank_as_none)] = None
    include_hits: bool = True
    create_ungrouped: bool = False

    @classmethod
    def read(cls, body: Json, url: Mapping[str, str]) -> tuple[Self, dict[str, str]]:
        """The request, and the URL parameters that are left for the engine."""
        ours = {name for name in url if name in cls.model_fields or name.startswith(_MAPPING_PREFIX)}
        values: dict[str, Any] = {name: url[name] for name in ours if name in cls.model_fields}
        values["create_ungrouped"] = url.get("create_ungrouped", "").lower() == "true"
        values["field_mapping"] = {
            name.removeprefix(_MAPPING_PREFIX): url[name].replace(",", " ").split()
            for name in ours
            if name.startswith(_MAPPING_PREFIX)
        }
        values.setdefault("query_hint", url.get("q"))
        values |= {key: value for key, value in body.items() if key in cls.model_fields and value is not None}
        if values["query_hint"] is None:
            raise OptionError("'query_hint' is required. It may be empty.")
        request = cls.parse(values, "key")
        request.check_mapping()
        return request, {name: value for name, value in url.items() if name not in ours}

    @property
    def hits_kept(self) -> int | None:
        return 0 if self.max_hits is None and not self.include_hits else self.max_hits

    def translation(self, our_algorithms: Sequence[str]) -> Translation:
        algorithm = _BY_URL if self.algorithm == "byurl" else find_algorithm(self.algorithm or "Lingo", our_algorithms)
        if algorithm is None:
            raise OptionError(f"No such algorithm: {self.algorithm:.100}")
        translation = translate(algorithm, self.attributes)
        translation.options |= {
            "query": self.query_hint,
            "fields": [translation.boosted(name, name) for name in TEXT_FIELDS if name in self.field_mapping],
            "language_field": "language" if "language" in self.field_mapping else None,
            **({"language": self.language} if self.language else {}),
        }
        return translation

    def check_mapping(self) -> None:
        if not self.field_mapping:
            raise OptionError("'field_mapping' must map 'title' or 'content', as in {\"title\": [\"_source.name\"]}.")
        for spec in (spec for specs in self.field_mapping.values() for spec in specs):
            section, _, path = spec.partition(".")
            if section not in HIT_SECTIONS or not path:
                raise OptionError(f"The field {spec!r:.100} must start with '_source.', 'fields.' or 'highlight.'.")
