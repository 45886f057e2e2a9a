"""The one object that users hold."""

from collections.abc import Iterable, Mapping, Sequence
from typing import TYPE_CHECKING, Any

from es_topiclabel.base import limits
from es_topiclabel.base.errors import OptionError
from es_topiclabel.pipeline import run
from es_topiclabel.pipeline.plan import Planner
from es_topiclabel.result import Result
from es_topiclabel.topics import TopicSet

if TYPE_CHECKING:
    from es_topiclabel.trends.result import Trends


class TopicLabeler:
    """Finds, names and measures topics. Make one and reuse it; threads may share it.

    `plugins` adds modules with hooks, or method classes, to the installed ones. Any option given here is the default
    for this object's requests.
    """

    def __init__(self, *, plugins: Iterable[object] = (), **defaults: Any) -> None:
        self.planner = Planner(plugins, defaults)

    def cluster(self, documents: Iterable[Any], **options: Any) -> Result:
        """Group and name strings, dicts, engine hits, a search response or a DataFrame."""
        return run.cluster(documents, self.planner.plan(options))

    def measure(self, documents: Iterable[Any], clusters: Iterable[Any], **options: Any) -> Result:
        """Judge anyone's labeling, given as `[{"labels": ["Big Cat"], "documents": [0, 4]}, ...]`."""
        return run.measure(documents, clusters, self.planner.plan(options))

    def search(
        self,
        client: Any,
        *,
        index: str | Sequence[str] | None = None,
        body: Mapping[str, Any] | None = None,
        **options: Any,
    ) -> dict[str, Any]:
        """The engine's reply to a search, with the topics of its top hits under `["ext"]["topiclabel"]`.

        `client` is your own `elasticsearch` or `opensearch-py` client. Keywords that the engine knows as URL parameters
        (`size`, `from_`, `routing`, `q`, ...) go to the engine.
        """
        from es_topiclabel.search.library import ClientSearch, finish, in_place, is_async

        if is_async(client):
            raise OptionError("This client is asynchronous: use 'await asearch(...)'.")
        return finish(ClientSearch(client, index, in_place).run(body, options, self.planner.plan))

    async def asearch(
        self,
        client: Any,
        *,
        index: str | Sequence[str] | None = None,
        body: Mapping[str, Any] | None = None,
        **options: Any,
    ) -> dict[str, Any]:
        """Like `search`, for an async client. Clustering runs in a thread, off the event loop."""
        from asyncio import to_thread

        from es_topiclabel.search.library import ClientSearch

        return await ClientSearch(client, index, to_thread).run(body, options, self.planner.plan)

    def discover(
        self,
        source: Any,
        *,
        index: str | Sequence[str] | None = None,
        body: Mapping[str, Any] | None = None,
        sample_size: int = limits.MAX_DOCUMENTS,
        **options: Any,
    ) -> TopicSet:
        """The topics of a whole collection, each with its count and some typical documents.

        `source` is any number of documents, the path of a file, or a client with an `index` and a `body` that holds a
        query. The topics are found in a random sample, and counted over everything. With `topics`, that set is
        refreshed: it keeps its topics and edits, gains topics for what is new, and has a report in `changes`.
        """
        from es_topiclabel.collection.discovery import Discoverer

        return Discoverer(self.planner, options, sample_size).discover(source, index, body).topic_set

    def trends(
        self,
        source: Any,
        *,
        time: str = "created",
        interval: str = "month",
        day_first: bool | None = None,
        index: str | Sequence[str] | None = None,
        body: Mapping[str, Any] | None = None,
        **options: Any,
    ) -> "Trends":
        """The counts of the set `topics` in each period of the dates in `time`, and which topics rise or fall.

        `source` is as for `discover`. `day_first` says how to read 03/02/2025, where no other date shows it.
        """
        from es_topiclabel.trends.counting import TrendCounter

        return TrendCounter(self.planner, options, time, interval, day_first).count(source, index, body)

    def plugins(self) -> list[dict[str, Any]]:
        """Each plugin with its version, its methods and their parameters' JSON schema, and its error if it has one."""
        return [plugin.to_dict() for plugin in self.planner.registry.plugins]
