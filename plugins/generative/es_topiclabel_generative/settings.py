"""The parameters that the labeler and the algorithm `llm` share."""

import re
from typing import TYPE_CHECKING, Annotated, Any

from pydantic import Field, field_validator

from es_topiclabel.plugin import Model, OperatorOnly, OptionError, Request

if TYPE_CHECKING:
    from es_topiclabel_generative.endpoint import Endpoint

DEFAULT_METHOD = "auto"
PROMPT = (
    "You name the topics of a search page. Each numbered group has key phrases and sample hits. "
    "Give each group a short noun phrase that is true of all its hits and tells it apart from the other groups. "
    "Do not merely repeat the query or the parent topic."
)


class Settings(Model):
    base_url: Annotated[str | None, OperatorOnly] = None
    """The address of an OpenAI-compatible API, such as `http://localhost:8000/v1`. Required."""
    model: Annotated[str | None, OperatorOnly] = None
    """The model's name on that server. Required."""
    api_key_variable: Annotated[str, OperatorOnly] = "OPENAI_API_KEY"
    """The environment variable that holds the key, if the server needs one."""
    prompt: Annotated[str, OperatorOnly] = Field(PROMPT, min_length=1)
    """What the model is told about good names. The rules for length, language and JSON are added to it."""
    extra_body: Annotated[dict[str, Any], OperatorOnly] = Field(default_factory=dict)
    """More keys for each call's body, such as `reasoning_effort`. A null removes one of ours."""
    max_prompt_tokens: Annotated[int, OperatorOnly] = Field(3000, ge=500)
    """About how many tokens a call sends at most."""
    max_answer_tokens: Annotated[int, OperatorOnly] = Field(16_000, ge=100)
    """How many tokens a call may write, reasoning included."""
    max_seconds: Annotated[float, OperatorOnly] = Field(60, gt=0, le=3600)
    """How long to wait for an answer, where `timeout_ms` does not end the wait sooner."""
    hits_per_cluster: int = Field(5, ge=0, le=20)
    """The most hits of a cluster that the model sees. With 0 it sees only phrases."""
    max_words: int = Field(5, ge=1, le=12)
    """A longer name is rejected."""
    summary: bool = False
    """Also ask for one sentence on each cluster."""
    language: str | None = None
    """The code or name of a language to translate the checked names into. Default: that of the hits."""
    min_support: float = Field(0.3, ge=0, le=1)
    """The least `confidence` of a name that the model wrote."""
    tolerance: float = Field(0.4, ge=0, le=1)
    """How far its `confidence` may lie below that of the default label."""

    def check(self, request: Request) -> None:
        self.endpoint()

    def endpoint(self) -> "Endpoint":
        if not (self.base_url and self.model):
            raise OptionError(
                "The method 'llm' needs the parameters 'base_url' and 'model', as in "
                '{"base_url": "http://localhost:8000/v1", "model": "..."}. On a server, the operator sets them.'
            )
        try:
            from es_topiclabel_generative.endpoint import Endpoint
        except ModuleNotFoundError:
            raise OptionError("The method 'llm' needs: pip install 'es-topiclabel[llm]'") from None
        return Endpoint(self)

    @field_validator("base_url")
    @classmethod
    def _is_an_address(cls, url: str) -> str:
        if not re.fullmatch(r"https?://[^\s/]\S*", url):
            raise ValueError("it must start with http:// or https://")
        return url

    @field_validator("language")
    @classmethod
    def _is_a_language(cls, language: str) -> str:
        """It becomes a part of the prompt, which is not the caller's to write."""
        if not re.fullmatch(r"[\w-]{2,20}( \w{2,20})?", language):
            raise ValueError("give a language's code or name, such as 'de' or 'Brazilian Portuguese'")
        return language
