"""Concepts that name their parents: SKOS, IPTC's JSON and WordNet's nouns."""

import gzip
from collections import Counter
from collections.abc import Collection, Iterable, Iterator, Mapping
from pathlib import Path
from typing import Any, NamedTuple

from es_topiclabel.plugin import InputError, WordNet
from es_topiclabel.plugin.commands import read_text
from es_topiclabel_external.material import Entry, tidy
from es_topiclabel_external.settings import Settings

RDF_SYNTAXES = {".ttl": "turtle", ".nt": "turtle", ".n3": "n3", ".rdf": "xml", ".xml": "xml", ".owl": "xml"}
MANY_KINDS = 5


class _Node(NamedTuple):
    name: str
    """Empty for a concept that is out of use; its children move up."""
    parent: str | None
    description: str


def read_skos(path: Path, settings: Settings) -> Iterator[Entry]:
    from rdflib import OWL, SKOS, Literal, Namespace

    graph, extended = _graph(path), Namespace("http://www.w3.org/2008/05/skos-xl#")

    def texts(concept: Any, *predicates: Any) -> list[str]:
        found = (value for predicate in predicates for value in graph.objects(concept, predicate))
        return _in_language([(one.language, str(one)) for one in found if isinstance(one, Literal)], settings)

    nodes = {}
    name = SKOS.prefLabel | (extended.prefLabel / extended.literalForm)
    containers = {one for kind in (SKOS.ConceptScheme, SKOS.Collection) for one in graph.subjects(None, kind)}
    other_name = SKOS.altLabel | (extended.altLabel / extended.literalForm)
    concepts = set(graph.subjects(name)) - containers
    for concept in concepts:
        is_retired = (concept, OWL.deprecated, Literal(True)) in graph
        nodes[str(concept)] = _Node(
            "" if is_retired else min(texts(concept, name), default=""),
            min(
                (str(one) for one in graph.objects(concept, SKOS.broader | ~SKOS.narrower) if one in concepts),
                default=None,
            ),
            "; ".join(texts(concept, other_name, SKOS.definition, SKOS.scopeNote)),
        )
    if not nodes:
        raise InputError(f"{path} holds no SKOS concept with a prefLabel.")
    return _entries(nodes)


def read_iptc(scheme: Mapping[str, Any], settings: Settings) -> Iterator[Entry]:
    def text(concept: Mapping[str, Any], key: str) -> str:
        return min(_in_language(concept.get(key, {}).items(), settings), default="")

    try:
        concepts = scheme["conceptSet"]
        uris = {concept.get(key): concept["uri"] for concept in concepts for key in ("qcode", "uri")}
        nodes = {
            str(concept["uri"]): _Node(
                "" if concept.get("retired") else text(concept, "prefLabel"),
                min((uris[parent] for parent in concept.get("broader", ()) if parent in uris), default=None),
                text(concept, "definition"),
            )
            for concept in concepts
        }
    except (KeyError, TypeError, AttributeError):
        raise InputError("'conceptSet' must list concepts with a 'uri', and a 'prefLabel' by language.") from None
    return _entries(nodes)


def read_wordnet(path: Path, settings: Settings) -> Iterator[Entry]:
    """The nouns that are in common use or have many kinds; with `under`, every noun below the one of that name."""
    synsets = list(WordNet(path).nouns())
    kinds = Counter(synset.hypernym for synset in synsets)
    top = (settings.under or "").casefold()
    nodes = {
        f"{synset.offset}-n": _Node(
            synset.words[0],
            None if synset.words[0].casefold() == top else f"{synset.hypernym}-n",
            "; ".join([*synset.words[1:], synset.definition]),
        )
        for synset in synsets
    }
    wanted = {f"{one.offset}-n" for one in synsets if top or one.is_attested or kinds[one.offset] >= MANY_KINDS}
    return _entries(nodes, wanted)


def _graph(path: Path) -> Any:
    from rdflib import Graph

    is_packed = path.suffix.lower() == ".gz"
    syntax = RDF_SYNTAXES.get(Path(path.stem if is_packed else path).suffix.lower(), "turtle")
    try:
        if is_packed:
            return Graph().parse(data=gzip.decompress(path.read_bytes()), format=syntax)
        # XML declares its own encoding.
        return Graph().parse(data=path.read_bytes() if syntax == "xml" else read_text(path), format=syntax)
    except InputError:
        raise
    except Exception as error:  # Each of rdflib's parsers raises errors of its own.
        raise InputError(f"{path} cannot be read as RDF ({syntax}): {' '.join(str(error).split()):.200}") from None


def _in_language(texts: Iterable[tuple[str | None, str]], settings: Settings) -> list[str]:
    """The texts with the wanted tag ("pt-BR"), else its language alone, another region of it, or no tag.

    By default any language stands in for English.
    """
    by_tag: dict[str, list[str]] = {}
    for tag, text in texts:
        by_tag.setdefault(_normalised(tag or ""), []).extend(tidy([text]))
    wanted = _normalised(settings.language or "en")
    code = wanted.partition("-")[0]
    regions = sorted(tag for tag in by_tag if tag.startswith(f"{code}-"))
    tags = [wanted, code, *regions, "", *(() if settings.language else sorted(by_tag))]
    return next((sorted(by_tag[tag]) for tag in tags if tag in by_tag), [])


def _normalised(tag: str) -> str:
    return tag.lower().replace("_", "-")


def _entries(nodes: Mapping[str, _Node], wanted: Collection[str] | None = None) -> Iterator[Entry]:
    """The wanted concepts and their ancestors; by default all."""
    waiting, done = sorted(nodes if wanted is None else wanted, reverse=True), set()
    while waiting:
        if (identity := waiting.pop()) in done:
            continue
        done.add(identity)
        line = _ancestry(identity, nodes)
        waiting += line[1:2]
        if nodes[identity].name:
            path = tuple(nodes[step].name for step in reversed(line) if nodes[step].name)
            yield Entry(path, id=identity, description=nodes[identity].description)


def _ancestry(identity: str, nodes: Mapping[str, _Node]) -> list[str]:
    """The concept, its parent, and so on."""
    line: list[str] = []
    step: str | None = identity
    while step is not None and step in nodes and step not in line:
        line.append(step)
        step = nodes[step].parent
    if step in line:
        # A cycle is cut at one place, whichever concept it is entered from.
        del line[line.index(min(line[line.index(step) :])) + 1 :]
    return line
