"""The `es-topiclabel` command."""

import gc


def main() -> None:
    # Modules and models make many objects and no garbage. Searching them for cycles took a tenth of a cold start.
    gc.set_threshold(50_000)
    # Plugins import this package's helpers, which must not load every command.
    from es_topiclabel.cli.app import run

    run()
