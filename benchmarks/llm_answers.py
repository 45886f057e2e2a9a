"""Measures the algorithm `llm` with a model that has no API: record its prompts, have them answered, serve the answers.

python -m benchmarks.llm_answers record PROMPTS LISTS.jsonl...    writes PROMPTS/ID.txt for each list
python -m benchmarks.llm_answers serve PROMPTS ANSWERS [--port 8026]    answers each such prompt with ANSWERS/ID.txt

A list has an `id`, a `query`, a `language`, and `documents` with a `title` and a `text`.
"""

import argparse
import json
import sys
from collections.abc import Callable
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path
from threading import Thread
from typing import Any

from es_topiclabel import TopicLabeler


def as_text(body: dict[str, Any]) -> str:
    """All that a model gets of a call."""
    parts = [(message["role"], message["content"]) for message in body["messages"]]
    parts.append(("JSON schema of the answer", json.dumps(body["response_format"]["json_schema"]["schema"])))
    return "\n".join(f"=== {heading} ===\n{text}\n" for heading, text in parts)


def stand_in(answer: Callable[[str], str | None], port: int = 0) -> ThreadingHTTPServer:
    """A server of chat completions. Where `answer` has none for a prompt, it fails with status 500."""

    class Handler(BaseHTTPRequestHandler):
        def do_POST(self) -> None:
            content = answer(as_text(json.loads(self.rfile.read(int(self.headers["Content-Length"])))))
            self.send_response(500 if content is None else 200)
            self.end_headers()
            self.wfile.write(json.dumps({"choices": [{"message": {"content": content}}]}).encode())

        def log_message(self, *_: Any) -> None:
            pass

    return ThreadingHTTPServer(("127.0.0.1", port), Handler)


def options_for(server: ThreadingHTTPServer) -> dict[str, Any]:
    return {
        "algorithm": "llm",
        "params": {"base_url": f"http://127.0.0.1:{server.server_port}/v1", "model": "recorded"},
    }


def record(folder: Path, lists: list[Path]) -> None:
    prompts: list[str] = []
    server = stand_in(prompts.append)
    Thread(target=server.serve_forever, daemon=True).start()
    topics = TopicLabeler(fields=["title", "text"], **options_for(server))
    folder.mkdir(parents=True, exist_ok=True)
    for case in (json.loads(line) for path in lists for line in path.read_bytes().splitlines()):
        prompts.clear()
        topics.cluster(case["documents"], query=case["query"], language=case["language"])
        [prompt] = prompts
        (folder / f"{case['id']}.txt").write_text(prompt, encoding="utf-8")


def serve(prompts: Path, answers: Path, port: int) -> None:
    files = {path.read_text(encoding="utf-8"): answers / path.name for path in prompts.glob("*.txt")}

    def answer(prompt: str) -> str | None:
        if prompt in files and files[prompt].exists():
            return files[prompt].read_text(encoding="utf-8")
        print(f"No answer: {files.get(prompt, 'this prompt was not recorded')}", file=sys.stderr)
        return None

    server = stand_in(answer, port)
    print(json.dumps(options_for(server)), flush=True)
    server.serve_forever()


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("command", choices=["record", "serve"])
    parser.add_argument("prompts", type=Path)
    parser.add_argument("paths", type=Path, nargs="+", help="the lists, or the folder of answers")
    parser.add_argument("--port", type=int, default=8026)
    args = parser.parse_args()
    if args.command == "record":
        record(args.prompts, args.paths)
    else:
        serve(args.prompts, args.paths[0], args.port)


if __name__ == "__main__":
    main()
