"""The `es-topiclabel` command."""


def main() -> None:
    # Plugins import this package's helpers, which must not load every command.
    from es_topiclabel.cli.app import run

    run()
