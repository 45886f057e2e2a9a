"""One model behind an OpenAI-compatible server. The only module that needs the extra `llm`, or sees the key."""

import json
import os
from collections.abc import Mapping, Sequence
from concurrent.futures import ThreadPoolExecutor, wait
from functools import lru_cache
from hashlib import sha256
from math import ceil
from threading import Lock
from time import monotonic
from typing import Any
from urllib.parse import parse_qsl

import openai
from cachetools import LRUCache

from es_topiclabel.plugin import OptionError, Request
from es_topiclabel_generative.questions import Proposal, Question
from es_topiclabel_generative.settings import Settings

CACHED_ANSWERS = 2048
CALLS_AT_ONCE = 4
TIME_SHARE = 0.8
"""Of the time that is left; the rest is kept for checking the names."""
OPTIONAL_PARAMETERS = ("response_format", "temperature", "max_tokens", "max_completion_tokens")
UNKNOWN_MODEL = "model_not_found"
TOO_SLOW = "did not answer in time"

Answer = Sequence[Proposal]

_answers: LRUCache[bytes, Answer] = LRUCache(CACHED_ANSWERS)
_answers_lock = Lock()


class NoAnswerError(Exception):
    """Its text continues the sentence "The language model ..."."""


class Endpoint:
    def __init__(self, settings: Settings) -> None:
        self._settings, self._model, self._key_variable = settings, str(settings.model), settings.api_key_variable
        self._key = os.environ.get(self._key_variable, "").strip()
        if not (self._key.isascii() and self._key.isprintable()):
            raise OptionError(f"The key in ${self._key_variable} has characters that no key has.")
        self._completions = _client(settings.base_url, self._key).chat.completions

    def ask(self, questions: Sequence[Question], request: Request) -> list[Answer | NoAnswerError]:
        """Each question may take `max_seconds`, if the request has that long. A wrong key or model is raised."""
        patience = self._settings.max_seconds * ceil(len(questions) / CALLS_AT_ONCE)
        if (left := request.seconds_left) is not None:
            patience = min(patience, TIME_SHARE * left)
        end = monotonic() + patience
        # The client's timeout holds for each read only, so the whole wait is bounded from another thread.
        pool = ThreadPoolExecutor(CALLS_AT_ONCE, "topiclabel-llm")
        calls = [pool.submit(self._answer, question, end, request) for question in questions]
        with request.waiting():
            finished = wait(calls, patience).done
        pool.shutdown(wait=False, cancel_futures=True)
        return [call.result() if call in finished else NoAnswerError(TOO_SLOW) for call in calls]

    def _answer(self, question: Question, end: float, request: Request) -> Answer | NoAnswerError:
        settings = self._settings
        # Ollama knows only the old name of the limit, and silently ignores the new one.
        limit = {} if "max_completion_tokens" in settings.extra_body else {"max_tokens": settings.max_answer_tokens}
        body = {
            name: value for name, value in (question.body() | limit | settings.extra_body).items() if value is not None
        }
        digest = sha256(json.dumps([settings.base_url, self._model, self._key, body]).encode()).digest()
        with _answers_lock:
            answer = _answers.get(digest)
        if answer is not None:
            request.add_usage("llm_cached_answers", 1)
            return answer
        try:
            answer = _read(self._complete(body, end), question, request)
        except NoAnswerError as failure:
            return failure
        with _answers_lock:
            _answers[digest] = answer
        return answer

    def _complete(self, body: Mapping[str, Any], end: float) -> str:
        """The server's reply. A request that it refuses is sent again without the parameters that it may lack."""
        try:
            return self._completions.with_raw_response.create(
                model=self._model, messages=body["messages"], extra_body=body, timeout=max(end - monotonic(), 1e-3)
            ).text
        except openai.APITimeoutError:
            raise NoAnswerError(TOO_SLOW) from None
        except openai.APIConnectionError:
            raise NoAnswerError("cannot be reached") from None
        except openai.APIStatusError as error:
            optional = [name for name in OPTIONAL_PARAMETERS if name in body]
            if error.status_code not in (400, 422) or not optional or error.code == UNKNOWN_MODEL:
                raise self._explained(error) from None
            dropped = [name for name in optional if name in error.message] or optional
            # OpenAI's reasoning models refuse the old name, and tell the new one.
            if "max_tokens" in dropped and "max_completion_tokens" in error.message:
                body = {"max_completion_tokens": body["max_tokens"], **body}
        return self._complete({name: value for name, value in body.items() if name not in dropped}, end)

    def _explained(self, error: openai.APIStatusError) -> Exception:
        """The server's own words are passed on only for a bad request, since others may quote parts of the key."""
        status = error.status_code
        if status in (401, 403):
            what = (
                f"the key in ${self._key_variable}" if self._key else f"a call without a key: set ${self._key_variable}"
            )
            return OptionError(f"The language model's server refused {what} (HTTP {status}).")
        if status == 404 or error.code == UNKNOWN_MODEL:
            return OptionError(
                f"The language model's server does not know the model {self._model!r} (HTTP {status}). "
                "Check 'model', and 'base_url', which usually ends in /v1."
            )
        if status == 402 or "insufficient_quota" in (error.code, error.type):
            return NoAnswerError(f"has no credit or quota left: check the account's billing (HTTP {status})")
        if status in (400, 422):
            reason = error.body.get("message", error.body) if isinstance(error.body, dict) else error.body
            words = " ".join(str(reason).split())
            return NoAnswerError(
                f"refused the request ({words.replace(self._key, '***') if self._key else words:.200})"
            )
        return NoAnswerError("is over its rate limit (HTTP 429)" if status == 429 else f"failed (HTTP {status})")


@lru_cache(16)
def _client(base_url: str, key: str) -> openai.OpenAI:
    """Kept, so that calls share connections. It insists on a key, which local servers ignore."""
    # The client appends its path to the whole address, so a query such as Azure's `api-version` must go apart.
    address, _, query = base_url.partition("?")
    return openai.OpenAI(
        base_url=address.removesuffix("/chat/completions"),
        api_key=key or "none",
        max_retries=0,
        default_query=dict(parse_qsl(query)),
        default_headers={"api-key": key} if key and "api-version=" in query else None,
    )


def _read(reply: str, question: Question, request: Request) -> Answer:
    request.add_usage("llm_calls", 1)
    try:
        completion = json.loads(reply)
        for name in ("prompt_tokens", "completion_tokens"):
            request.add_usage(name, int((completion.get("usage") or {}).get(name) or 0))
        choice = completion["choices"][0]
        if choice["message"].get("refusal") or choice.get("finish_reason") == "content_filter":
            raise NoAnswerError("declined to answer")
        if choice.get("finish_reason") == "length":
            raise NoAnswerError("ran out of tokens before the end of its answer (see 'max_answer_tokens')")
        return question.read(choice["message"]["content"])
    except (ValueError, LookupError, TypeError, AttributeError, RecursionError):
        raise NoAnswerError("did not answer with the JSON that it was asked for") from None
