"""What a build can be told, in Python and on the command line."""

from typing import Annotated, Literal

from pydantic import BeforeValidator, Field

from es_topiclabel.plugin import Model

Format = Literal["records", "skos", "iptc", "dmoz", "curlie", "wordnet"]
Classifier = Literal["complement_nb", "multinomial_nb", "shrinkage_nb", "svm", "adaboost", "centroid"]
Selection = Literal["odds_ratio", "chi2", "information_gain"]

Fields = Annotated[tuple[str, ...], BeforeValidator(lambda value: [value] if isinstance(value, str) else value)]


class Settings(Model):
    """How to read a source, and what to learn from it."""

    format: Format | None = None
    """What the source is. Default: told from its name and content."""
    index: str | None = None
    """The index to read, if the source is an engine."""
    category_field: str = "category"
    """The field that holds a document's category, as a path."""
    text_fields: Fields = Field(("text",), min_length=1)
    """The fields that hold a document's text."""
    separator: str | None = Field(None, min_length=1)
    """What parts the names of a path. Default: `>` where a path has one, else `/`."""
    list_is_path: bool = False
    """Read a list in the category field as one path, not as several categories."""
    under: str | None = None
    """Keep only this branch, given as a path."""
    max_depth: int | None = Field(None, ge=1)
    """Levels to keep below the root or `under`; deeper documents move up. Default: all, but 2 of DMOZ and Curlie."""
    max_per_category: int = Field(500, ge=1)
    """The most documents to learn one category from."""
    language: str | None = None
    """The language of the texts, and of the names to take from SKOS or IPTC. Default: detected; English names."""
    embedder: str = "static"
    """The embedder that requests will use; `none` learns from the words alone."""
    classifier: Classifier = "complement_nb"
    """What decides between the children of each category. `centroid` compares all categories at once."""
    selection: Selection = "chi2"
    """How the words for each decision are chosen."""
    features: int = Field(10_000, ge=1, le=50_000)
    """The most words for each decision."""
