"""Errors as HTTP replies, in the shape that the engines give theirs."""

from typing import Any

from es_topiclabel.base.errors import InputError, OptionError, TopicLabelError


class RefusalError(TopicLabelError):
    """An error that has its own status."""

    def __init__(self, reason: str, status: int, kind: str) -> None:
        super().__init__(reason)
        self.status = status
        self.kind = kind

    def __reduce__(self) -> tuple[Any, ...]:
        return type(self), (str(self), self.status, self.kind)


def engine_shaped(error: TopicLabelError) -> dict[str, Any]:
    if isinstance(error, RefusalError):
        status, kind = error.status, error.kind
    elif isinstance(error, OptionError | InputError):
        status, kind = 400, "illegal_argument_exception"
    else:
        status, kind = 500, "topiclabel_exception"
    cause = {"type": kind, "reason": str(error)}
    return {"error": {"root_cause": [cause], **cause}, "status": status}


def out_of_time() -> RefusalError:
    return RefusalError("Clustering did not finish within timeout_ms.", 504, "timeout_exception")


def too_large(what: str, limit: float) -> RefusalError:
    reason = f"{what} exceeds the limit of {round(limit / 2**20, 3):g} MB."
    return RefusalError(reason, 413, "content_too_long_exception")
