"""Finds plugins and the methods that they offer. The one module that runs hooks."""

import inspect
import logging
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field
from importlib.metadata import entry_points
from typing import TYPE_CHECKING, Any, TypeVar, get_args

import pluggy

from es_topiclabel.base.errors import OptionError, unknown
from es_topiclabel.contract import hooks
from es_topiclabel.contract.methods import Clusterer, Labeler, Method, Paradigm
from es_topiclabel.contract.subjects import GeneralTaxonomy

if TYPE_CHECKING:
    from typer import Typer

HOST_DISTRIBUTION = "es-topiclabel"
RESERVED_NAMES = {("measure", "facet"), ("measure", "terms"), ("measure", "phrases"), ("embedder", "none")}
Kind = TypeVar("Kind", bound=Method)

logger = logging.getLogger("es_topiclabel")


@dataclass
class Plugin:
    name: str
    version: str | None = None
    methods: list[type[Method]] = field(default_factory=list)
    errors: list[str] = field(default_factory=list)

    def report(self, error: str) -> None:
        if error not in self.errors:
            self.errors.append(error)
            logger.warning("Plugin %r failed: %s", self.name, error)

    def to_dict(self) -> dict[str, Any]:
        methods = []
        for method in self.methods:
            with _recording(self):
                methods.append(_described(method))
        return {"name": self.name, "version": self.version, "methods": methods, "error": " ".join(self.errors) or None}


class Registry:
    """One plugin's failure is recorded on it and never stops the others."""

    def __init__(self, extra: Iterable[object] = ()) -> None:
        self.plugins: list[Plugin] = []
        self.general_taxonomy: GeneralTaxonomy | None = None
        self._methods: dict[tuple[str, str], tuple[type[Method], Plugin]] = {}
        self._manager = pluggy.PluginManager(hooks.PROJECT)
        self._manager.add_hookspecs(hooks)
        # The bundled plugins load first, so installing a package cannot take over one of their names.
        points = entry_points(group=hooks.PROJECT)
        for point in sorted(
            points, key=lambda point: (getattr(point.dist, "name", "") != HOST_DISTRIBUTION, point.name)
        ):
            plugin = self._add(point.name, getattr(point.dist, "version", None))
            with _recording(plugin):
                self._load(plugin, point.load())
        for given in filter(self._is_new, extra):
            plugin = self._add(getattr(given, "__name__", type(given).__name__))
            with _recording(plugin):
                self._load(plugin, given)

    def find(self, kind: type[Kind], name: str) -> type[Kind]:
        if (kind.kind, name) in self._methods:
            method = self._methods[kind.kind, name][0]
            assert issubclass(method, kind)
            return method
        message = unknown(kind.kind, name, (known for its_kind, known in self._methods if its_kind == kind.kind))
        if kinds := [its_kind for its_kind, known in self._methods if known == name]:
            message += f" {name!r} is a method of the kind {kinds[0]!r}."
        failures = [f"Plugin {plugin.name!r} failed: {error}" for plugin in self.plugins for error in plugin.errors]
        raise OptionError(" ".join([message, *failures]))

    def methods(self) -> list[type[Method]]:
        return [method for method, _ in self._methods.values()]

    def register_commands(self, cli: "Typer") -> None:
        """Each plugin's commands are tried apart first, so that none can break or replace another."""
        from typer import Typer
        from typer.main import get_group

        for at, plugin in enumerate(self.plugins):
            with _recording(plugin):
                own = Typer()
                self._call(at, "register_commands", cli=own)
                if taken := set(get_group(own).commands) & _command_names(cli):
                    plugin.report(f"Its commands are ignored: there already is one named {min(taken)!r}.")
                else:
                    cli.registered_commands += own.registered_commands
                    cli.registered_groups += own.registered_groups

    def _is_new(self, source: object) -> bool:
        """Naming a plugin that is installed anyway is no clash."""
        return not self._manager.is_registered(source) and source not in self.methods()

    def _add(self, name: str, version: str | None = None) -> Plugin:
        self.plugins.append(Plugin(name, version))
        return self.plugins[-1]

    def _load(self, plugin: Plugin, source: object) -> None:
        if isinstance(source, type) and issubclass(source, Method):
            self._register(plugin, source)
            return
        at = len(self.plugins) - 1
        self._manager.register(source, str(at))
        try:
            self._manager.check_pending()
        except pluggy.PluginValidationError:
            self._manager.unregister(source)
            raise
        if not self._manager.get_hookcallers(source):
            plugin.report("It is no method class, and has no function marked with @hookimpl.")
        self.general_taxonomy = self._call(at, "general_taxonomy") or self.general_taxonomy
        self._call(at, "register_methods", register=lambda method: self._register(plugin, method))

    def _call(self, at: int, hook: str, **arguments: object) -> Any:
        """Run a hook for one plugin alone: pluggy would let an exception skip the rest."""
        for implementation in getattr(self._manager.hook, hook).get_hookimpls():
            if implementation.plugin_name == str(at):
                return implementation.function(*(arguments[name] for name in implementation.argnames))
        return None

    def _register(self, plugin: Plugin, method: type[Method]) -> None:
        if fault := _fault(method):
            plugin.report(f"{getattr(method, '__name__', method)!r} {fault}.")
        elif taken := self._methods.get((method.kind, method.name)):
            plugin.report(
                f"The {method.kind} {method.name!r} of {plugin.name!r} is ignored: {taken[1].name!r} has that name."
            )
        else:
            self._methods[method.kind, method.name] = method, plugin
            plugin.methods.append(method)


def _command_names(cli: "Typer") -> set[str | None]:
    """Without building the commands, which would slow every start."""
    commands = (one.name or getattr(one.callback, "__name__", "").replace("_", "-") for one in cli.registered_commands)
    return {*commands, *(group.name for group in cli.registered_groups)}


def _described(method: type[Method]) -> dict[str, Any]:
    return {
        "name": method.name,
        "kind": method.kind,
        "paradigm": getattr(method, "paradigm", None),
        "description": inspect.cleandoc(method.__doc__ or "").partition("\n\n")[0].replace("\n", " "),
        "params": method.model_json_schema(),
    }


def _fault(method: object) -> str | None:
    if not (isinstance(method, type) and issubclass(method, Method) and hasattr(method, "kind")):
        return "is no subclass of Clusterer, Labeler, Measure or Embedder"
    if not isinstance(getattr(method, "name", None), str):
        return "has no name"
    if (method.kind, method.name) in RESERVED_NAMES:
        return f"has the reserved name {method.name!r}"
    if missing := sorted(method.__abstractmethods__):
        return f"lacks the method {missing[0]!r}"
    if issubclass(method, Clusterer | Labeler) and getattr(method, "paradigm", None) not in get_args(Paradigm):
        return f"needs a paradigm, one of {', '.join(get_args(Paradigm))}"
    return None


@contextmanager
def _recording(plugin: Plugin) -> Iterator[None]:
    try:
        yield
    except (Exception, SystemExit) as error:
        plugin.report(f"{type(error).__name__}: {error}")
