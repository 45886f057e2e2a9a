"""A search page with a topic facet. docs/facet.md explains it.

python examples/facet/app.py [--engine http://localhost:9200] [--index facet-example] [--port 8000]
"""

import argparse
import json
import logging
import math
from pathlib import Path
from typing import Any, Literal

import uvicorn
from opensearchpy import OpenSearch, OpenSearchException, helpers
from pydantic import BaseModel, Field, ValidationError
from starlette.applications import Starlette
from starlette.concurrency import run_in_threadpool
from starlette.responses import FileResponse, JSONResponse
from starlette.routing import Route

from es_topiclabel import EngineError, OptionError, TopicLabeler
from es_topiclabel.sources import sample

PAGE_SIZE = 10
MOST_PAGES = 10_000 // PAGE_SIZE  # The engine pages no further.
SORTS = {"relevance": ["_score"], "shortest": [{"words": "asc"}]}
labeler = TopicLabeler(fields=["title^2", "text"], measures=False)


class Asked(BaseModel):
    """The browser sends words and keys, and never Query DSL."""

    words: str = Field(max_length=200)
    sort: Literal["relevance", "shortest"] = "relevance"
    page: int = Field(1, ge=1, le=MOST_PAGES)
    selected: list[str] = []
    topics: dict[str, Any] | None = None  # Never a string, which the library would open as a path.


def search(client, index, asked):
    body = {
        "query": {"multi_match": {"query": asked.words, "fields": ["title^2", "text"]}},
        "sort": SORTS[asked.sort],
        "from": PAGE_SIZE * (asked.page - 1),
        "size": PAGE_SIZE,
    }
    reply = labeler.search(
        client,
        index=index,
        body=body,
        count_all=True,
        keep_topics=asked.topics is None,
        topics=asked.topics,
        selected=asked.selected,
        topics_by_relevance=True,
        topic_aggs={"words": {"avg": {"field": "words"}}},
    )
    pages = min(math.ceil(reply["hits"]["total"]["value"] / PAGE_SIZE), MOST_PAGES)
    return {"hits": reply["hits"], "facet": reply["ext"]["topiclabel"], "pages": max(pages, 1)}


def make_app(client, index):
    async def answer(request):
        try:
            asked = Asked.model_validate_json(await request.body())
            return JSONResponse(await run_in_threadpool(search, client, index, asked))
        except ValidationError as error:
            problem = error.errors()[0]
            return JSONResponse({"error": ": ".join([*map(str, problem["loc"]), problem["msg"]])}, 400)
        except OptionError as error:
            return JSONResponse({"error": str(error)}, 400)
        except (OpenSearchException, EngineError):
            logging.exception("The search failed")  # The engine's words are for the log, and not for visitors.
            return JSONResponse({"error": "Please try again in a moment."}, 502)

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
