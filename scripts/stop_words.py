"""Copy spaCy's stop words and its licence into the package: python scripts/stop_words.py

Importing spaCy takes seconds, which no first request should wait for.
"""

from importlib import import_module
from importlib.metadata import distribution
from importlib.resources import files
from pathlib import Path

TARGET = Path(__file__).parents[1] / "es_topiclabel/analysis/stop_words"

if __name__ == "__main__":
    TARGET.mkdir(exist_ok=True)
    for folder in files("spacy.lang").iterdir():
        if (folder / "stop_words.py").is_file():
            words = sorted(import_module(f"spacy.lang.{folder.name}.stop_words").STOP_WORDS)
            (TARGET / f"{folder.name}.txt").write_bytes("".join(f"{word}\n" for word in words if word).encode())
    spacy = distribution("spacy")
    notice = f"These lists are the stop words of spaCy {spacy.version}, copied by scripts/stop_words.py.\n\n"
    (TARGET / "SPACY-LICENSE").write_bytes(f"{notice}{spacy.read_text('licenses/LICENSE')}".encode())
