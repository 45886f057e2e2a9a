"""`es-topiclabel taxonomy build` and `show`."""

from contextlib import nullcontext
from pathlib import Path
from typing import Annotated, Any

import typer

from es_topiclabel.plugin import GENERAL, general_subjects
from es_topiclabel.plugin.commands import (
    Connect,
    check_target,
    engine_flags,
    model_flags,
    print_json,
    printable,
    show,
    warn,
)
from es_topiclabel_external import Concept, Taxonomy, build_taxonomy
from es_topiclabel_external.general.matching import concepts_of
from es_topiclabel_external.settings import Settings

commands = typer.Typer(no_args_is_help=True, help="Build a taxonomy to take names from, or look into one.")


@commands.command()
@engine_flags
@model_flags(Settings, "Settings")
def build(
    source: Annotated[str, typer.Argument(help="A file, a folder, or an engine's URL.", metavar="SOURCE")],
    out: Annotated[Path, typer.Option(help="Where to write the taxonomy.", metavar="FILE")],
    connect: Connect,
    options: dict[str, Any],
) -> None:
    """Learn a taxonomy from categorised documents, an index, a table of paths, SKOS, IPTC, DMOZ, Curlie or WordNet."""
    from es_topiclabel_external.sources import is_url

    check_target(out, [source])
    with connect(source) if is_url(source) else nullcontext(source) as opened:
        taxonomy = build_taxonomy(opened, progress=True, **options)
    taxonomy.save(out)
    for note in taxonomy.notes:
        warn(note)
    show(f"Wrote {printable(out)}\n{_summary(taxonomy)}")


@commands.command("show")
def show_taxonomy(
    file: Annotated[str, typer.Argument(help=f"A built taxonomy, or {GENERAL} for the built-in one.", metavar="FILE")],
    depth: Annotated[int | None, typer.Option(min=1, help="How many levels to print. Default: all.")] = None,
    json: Annotated[bool, typer.Option("--json", help="Print the summary and every concept as JSON.")] = False,
) -> None:
    """Print a taxonomy's tree and its held-out accuracy."""
    from rich.text import Text
    from rich.tree import Tree

    taxonomy = None if file == GENERAL else Taxonomy.load(file)
    concepts = taxonomy.concepts if taxonomy else concepts_of(general_subjects())
    if json:
        print_json(taxonomy.to_dict() if taxonomy else {"concepts": [concept.to_dict() for concept in concepts]})
        return
    branches: dict[tuple[str, ...], Tree] = {(): Tree(Text(printable(file), "bold"))}
    for concept in sorted(concepts, key=lambda concept: concept.path):
        if depth is None or len(concept.path) <= depth:
            line = Text.assemble(printable(concept.name), (_figures(concept), "dim"))
            branches[concept.path] = branches[concept.path[:-1]].add(line)
    show(branches[()])
    show(_summary(taxonomy) if taxonomy else f"{len(concepts):,} subjects, model-written.")


def _figures(concept: Concept) -> str:
    if not concept.documents:
        return ""
    accuracy = "" if concept.accuracy is None else f", {concept.accuracy:.0%}"
    return f"  {concept.documents:,} document{'s' * (concept.documents > 1)}{accuracy}"


def _summary(taxonomy: Taxonomy) -> str:
    built_with = {**taxonomy.built_with, "languages": " ".join(taxonomy.built_with["languages"])}
    method = printable(", ".join(f"{name} {value}" for name, value in built_with.items()))
    if taxonomy.accuracy is None:
        return f"{len(taxonomy.concepts):,} concepts with names only, so no held-out accuracy.\nBuilt with {method}."
    documents = sum(concept.documents for concept in taxonomy.concepts if len(concept.path) == 1)
    accuracy = f"Held-out accuracy: {taxonomy.accuracy:.1%} of {taxonomy.held_out:,} single documents."
    return f"{len(taxonomy.concepts):,} concepts from {documents:,} documents.\n{accuracy}\nBuilt with {method}."
