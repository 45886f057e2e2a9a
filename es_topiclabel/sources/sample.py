"""The demo's collection: model-written snippets about three words with several senses each."""

from pathlib import Path

PATH = Path(__file__).with_name("sample.jsonl")
QUERIES = ("mercury", "java", "bass")
