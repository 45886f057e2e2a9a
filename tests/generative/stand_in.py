"""A server that speaks the chat completions API, and answers as a test tells it to. Its lists are model-written."""

import json
import threading
from contextlib import suppress
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

from es_topiclabel import TopicLabeler

SUBJECTS = {
    "solar panels": ("roof", "inverter", "sunlight", "watts", "grid"),
    "espresso machine": ("grinder", "beans", "milk", "crema", "barista"),
    "sea kayak": ("paddle", "tide", "harbour", "rudder", "spray"),
}
HITS = [
    {"text": f"The {words[first]} of the {subject} with a {words[second]}", "topic": subject, "part": words[first]}
    for subject, words in SUBJECTS.items()
    for first in range(5)
    for second in range(5)
    if first != second
]
NAMES = {"solar panels": "Solar Panels", "espresso machine": "Espresso Machines", "sea kayak": "Sea Kayaks"}

topics = TopicLabeler(language="en", fields="text")


def material(body):
    return json.loads(body["messages"][-1]["content"])


def subject_of(group):
    return next(subject for subject in SUBJECTS if subject in json.dumps(group).lower())


def completion(content, finish_reason="stop", **message):
    choice = {"finish_reason": finish_reason, "message": {"role": "assistant", "content": content, **message}}
    return 200, {"choices": [choice], "usage": {"prompt_tokens": 700, "completion_tokens": 30}}


def error(status, message, code=None):
    return status, {"error": {"message": message, "type": "invalid_request_error", "param": None, "code": code}}


def naming(changes=None, summaries=None):
    """A model that gives each subject its entry in `NAMES` or `changes`."""
    names = NAMES | (changes or {})

    def reply(body):
        subjects = {number: subject_of(group) for number, group in material(body)["groups"].items()}
        entries = {at: {"name": names[one], "summary": (summaries or {}).get(one)} for at, one in subjects.items()}
        return completion(json.dumps(entries))

    return reply


def editing(change=lambda topics: topics):
    """A model that sorts hits by their subject, and those of one subject by the part that they begin with."""

    def reply(body):
        hits, parent = material(body)["hits"], material(body).get("parent topic")
        names = {f"The {part}": part.title() for part in SUBJECTS[subject_of(parent)]} if parent else NAMES
        found = [
            {"name": name, "cues": [cue], "hits": [int(number) for number, text in hits.items() if cue in text]}
            for cue, name in names.items()
        ]
        return completion(json.dumps({"topics": change(found)}))

    return reply


class StandIn(ThreadingHTTPServer):
    """`reply` takes a request's body, and gives a status with JSON, bytes, or pieces of bytes."""

    def __init__(self, model):
        super().__init__(("127.0.0.1", 0), _Handler)
        self.reply, self.bodies, self.keys = naming(), [], []
        self.calls = []
        self.params = {"base_url": f"http://127.0.0.1:{self.server_port}/v1", "model": model}
        self.ended = threading.Event()
        threading.Thread(target=self.serve_forever, args=[0.01], daemon=True).start()

    def __exit__(self, *_):
        self.ended.set()
        self.shutdown()
        self.server_close()

    def cluster(self, documents=HITS, params=None, **options):
        options = {"group_by": "topic", "labeler": "llm", **options}
        return topics.cluster(documents, params=self.params | (params or {}), **options)

    def edit(self, documents=HITS, params=None, **options):
        return self.cluster(documents, params, **{"group_by": None, "labeler": None, "algorithm": "llm", **options})


class _Handler(BaseHTTPRequestHandler):
    def do_POST(self):
        body = json.loads(self.rfile.read(int(self.headers["Content-Length"])))
        self.server.bodies.append(body)
        self.server.keys.append(self.headers["Authorization"])
        self.server.calls.append((self.path, self.headers))
        is_known = self.path.partition("?")[0] == "/v1/chat/completions"
        status, reply = self.server.reply(body) if is_known else error(404, "Not found")
        reply = json.dumps(reply).encode() if isinstance(reply, dict | list) else reply
        with suppress(ConnectionError):
            self.send_response(status)
            self.send_header("Content-Type", "application/json")
            self.end_headers()
            for piece in [reply] if isinstance(reply, bytes) else reply:
                self.wfile.write(piece)

    def log_message(self, *_):
        pass
