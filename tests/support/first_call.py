"""Makes a clustering call as the first request of a stock client, sync and async, and prints the replies.

Usage: first_call.py elasticsearch|opensearchpy library|proxy URL INDEX
It is a program so that each version of a client can be first on its import path.
"""

import asyncio
import importlib
import json
import sys


async def main(package, way, url, index):
    module = importlib.import_module(package)
    name = "OpenSearch" if package == "opensearchpy" else "Elasticsearch"
    client, async_client = (getattr(module, kind)(url, http_compress=True) for kind in (name, f"Async{name}"))
    body = {"query": {"match": {"body": "offer"}}, "size": 3, "ext": {"topiclabel": {"window": 60}}}
    if way == "library":
        from es_topiclabel import TopicLabeler

        topics = TopicLabeler()
        replies = [
            topics.search(client, index=index, body=body, timeout="30s"),
            await topics.asearch(async_client, index=index, body=body, timeout="30s"),
        ]
    else:
        replies = [client.search(index=index, body=body), await async_client.search(index=index, body=body)]
        replies += client.msearch(body=[{"index": index}, body])["responses"]
    await async_client.close()
    print(json.dumps({"version": module.__versionstr__, "replies": [getattr(one, "body", one) for one in replies]}))


if __name__ == "__main__":
    asyncio.run(main(*sys.argv[1:]))
