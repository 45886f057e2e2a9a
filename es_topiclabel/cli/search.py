"""`es-topiclabel search`."""

from pathlib import Path
from typing import Any

import typer

from es_topiclabel.cli.option_flags import ENGINE_OPTIONS, option_flags
from es_topiclabel.cli.output import Answer, Output, output_flags
from es_topiclabel.cli.source import Source, read_with_progress, source_flags
from es_topiclabel.console.terminal import progress
from es_topiclabel.search.library import ClientSearch, finish, in_place
from es_topiclabel.search.plan import by_turns, take_options
from es_topiclabel.sources.embedded import EmbeddedIndex
from es_topiclabel.sources.files import Layout, Original
from es_topiclabel.topic_labeler import TopicLabeler


@source_flags
@output_flags
@option_flags()
def search(context: typer.Context, source: Source, options: dict[str, Any], output: Output) -> None:
    """Search Elasticsearch, OpenSearch or a file, and find the topics in the top hits."""
    topics: TopicLabeler = context.obj
    topics.planner.plan(options)  # A mistake is reported before a large file is read.
    output.check_targets(context)
    query = " ".join(source.words) if source.words else options.get("query", "")
    request, in_body = take_options(source.request(options.get("fields"), query))
    if not source.is_engine({f"--{name.replace('_', '-')}": options.get(name) for name in ENGINE_OPTIONS}):
        output.write(search_file(topics, source.location, source.layout, query, options))
        return
    options = in_body | options if isinstance(in_body, dict) else options
    # Only the window is shown. A body keeps its `size`, since a kNN search or a ranker may depend on it.
    request = {"track_total_hits": True, **request} | ({} if source.body else {"size": 0})
    with source.connect(source.location) as client, progress("Searching"):
        searching = ClientSearch(client, source.index, in_place, whole_hits=output.needs_hits)
        reply = finish(searching.run(request, options, topics.planner.plan))
    total = reply["hits"].get("total", {}).get("value", 0)
    result, hits = reply["ext"]["topiclabel"], searching.window_hits
    turns = []
    if options.get("diversify"):
        turns.append(f"By turns: {', '.join(str(hits[at].get('_id')) for at in by_turns(result)[:10])}")
    output.write(Answer(result, hits, total, title=query or source.title or "Topics", remarks=turns))


def search_file(topics: TopicLabeler, file: str, layout: Layout, query: str, options: dict[str, Any]) -> Answer:
    read = read_with_progress(file, layout)
    with progress("Searching"):
        index = EmbeddedIndex(read.records)
        hits = index.search(query, topics.planner.plan(options).options.window)["hits"]
        result = topics.cluster(hits["hits"], **{"query": query, **options})
    rows = [read.row_numbers[at] for at in index.matches(query)][: len(hits["hits"])]
    title, original = query or Path(file).name, Original(file, layout, read.piped)
    return Answer(result.to_dict(), hits["hits"], hits["total"]["value"], title, rows, original)
