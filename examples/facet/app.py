"""A search page with a topic facet. docs/facet.md explains it.

python examples/facet/app.py [--engine http://localhost:9200] [--index facet-example] [--port 8000]
"""

import argparse
import json
from pathlib import Path

import uvicorn
from opensearchpy import OpenSearch, helpers
from starlette.applications import Starlette
from starlette.concurrency import run_in_threadpool
from starlette.responses import FileResponse, JSONResponse
from starlette.routing import Route

from es_topiclabel import OptionError, TopicLabeler
from es_topiclabel.sources import sample

PAGE_SIZE = 10
SORTS = {"relevance": ["_score"], "shortest": [{"words": "asc"}]}
labeler = TopicLabeler(fields=["title^2", "text"], measures=False)


def search(client, index, asked):
    """The browser sends words and keys, and never Query DSL."""
    kept = asked.get("topics")
    if isinstance(kept, str):
        raise OptionError("'topics' must be a topic set.")  # The library would open a string as a path.
    body = {
        "query": {"multi_match": {"query": str(asked.get("words", "")), "fields": ["title^2", "text"]}},
        "sort": SORTS.get(asked.get("sort"), SORTS["relevance"]),
        "from": PAGE_SIZE * int(asked.get("page", 0)),
        "size": PAGE_SIZE,
    }
    return labeler.search(
        client,
        index=index,
        body=body,
        count_all=True,
        keep_topics=kept is None,
        topics=kept,
        selected=asked.get("selected"),
        topics_by_relevance=True,
        topic_aggs={"words": {"avg": {"field": "words"}}},
    )


def make_app(client, index):
    async def answer(request):
        try:
            return JSONResponse(await run_in_threadpool(search, client, index, await request.json()))
        except OptionError as error:
            return JSONResponse({"error": str(error)}, 400)

    page = FileResponse(Path(__file__).with_name("index.html"))
    return Starlette(routes=[Route("/", lambda _: page), Route("/search", answer, methods=["POST"])])


def index_sample(client, index):
    pages = [json.loads(line) for line in sample.PATH.read_bytes().splitlines()]
    actions = [{"_id": page["id"], "_source": page | {"words": len(page["text"].split())}} for page in pages]
    helpers.bulk(client, actions, index=index, refresh=True)


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description="A search page with a topic facet.")
    parser.add_argument("--engine", default="http://localhost:9200")
    parser.add_argument("--index", default="facet-example", help="It is filled with the sample if it does not exist.")
    parser.add_argument("--port", type=int, default=8000)
    arguments = parser.parse_args()
    engine = OpenSearch(arguments.engine, timeout=60)
    if not engine.indices.exists(index=arguments.index):
        index_sample(engine, arguments.index)
    uvicorn.run(make_app(engine, arguments.index), port=arguments.port)
