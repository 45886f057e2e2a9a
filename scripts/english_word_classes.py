"""Write the English word classes that come from WordNet 3.0: python scripts/english_word_classes.py WORDNET_FOLDER"""

import re
import sys
import textwrap
from collections import Counter, defaultdict
from pathlib import Path

TARGET = Path(__file__).parents[1] / "es_topiclabel/analysis/word_classes/en.wordnet.toml"
PARTS_OF_SPEECH = {"1": "noun", "2": "verb", "3": "adj", "4": "adv", "5": "adj"}
PRIOR = 0.3
"""What a sense counts for if WordNet's tagged texts never use it."""
COMMON = 12
"""A verb that is tagged this often is too ordinary to be a technical noun, as "upload" is."""


def read_usage(folder: Path) -> dict[str, Counter[str]]:
    """How often each word is used as each part of speech."""
    usage: dict[str, Counter[str]] = defaultdict(Counter)
    for part in set(PARTS_OF_SPEECH.values()):
        for line in (folder / f"index.{part}").read_text().splitlines():
            if entry := re.match(r"([a-z]{3,}) . (\d+)", line):
                usage[entry[1]][part] += PRIOR * int(entry[2])
    for line in (folder / "cntlist.rev").read_text().splitlines():
        if (entry := re.match(r"([a-z]+)%(\d)\S* \d+ (\d+)", line)) and entry[1] in usage:
            usage[entry[1]][PARTS_OF_SPEECH[entry[2]]] += int(entry[3])
    return dict(usage)


def read_irregular_forms(path: Path) -> dict[str, list[str]]:
    forms = defaultdict(list)
    for form, base, *_ in map(str.split, path.read_text().splitlines()):
        if form.isalpha() and form != base:
            forms[base].append(form)
    return forms


def third_person(verb: str) -> str:
    return re.sub(r"(?<=[^aeiou])y$", "ie", verb) + ("es" if re.search(r"(s|x|z|ch|sh|o)$", verb) else "s")


def is_adjective(word: str, uses: Counter[str]) -> bool:
    """A rare word that can be a noun, such as "plum", stays one unless it has an adjective's ending."""
    as_adjective = uses["adj"] + uses["adv"]
    if word.endswith("ed") or as_adjective <= uses["verb"]:
        return False
    if word.endswith(("ic", "ive", "ish", "ant", "ent", "ese")):
        return as_adjective > uses["noun"]
    return not uses["noun"] or as_adjective > max(3 * uses["noun"], 3)


def classify(folder: Path) -> dict[str, set[str]]:
    usage, irregular = read_usage(folder), read_irregular_forms(folder / "verb.exc")
    classes: dict[str, set[str]] = defaultdict(set)

    def as_noun(word: str) -> float:
        return usage.get(word, Counter())["noun"]

    for word, uses in usage.items():
        if uses["adv"] > 0.8 * uses.total():
            classes["verbs"].add(word)
        elif is_adjective(word, uses):
            classes["modifiers"].add(word)
        if uses["verb"] < 1 and uses["verb"] < uses.total():
            continue
        if uses["verb"] > 0.1 * uses.total():
            classes["base_verbs"].add(word)
        if uses["verb"] > 0.9 * uses.total() and (uses["noun"] < 3 or uses["verb"] > 30 * uses["noun"]):
            forms = {word} | {form for form in [third_person(word)] if not as_noun(form)}
            classes["verbs" if uses["verb"] >= COMMON else "dependents"] |= forms
        past = {form for form in irregular[word] if not form.endswith(("ing", "s", "ed")) and as_noun(form) < 2}
        classes["participles"] |= past
        gerunds = [form for form in irregular[word] if form.endswith("ing")] or [re.sub("(?<!e)e$", "", word) + "ing"]
        if uses["verb"] >= 2:
            classes["dependents"].update(form for form in gerunds if not as_noun(form))
    return classes


def main() -> None:
    lines = [
        "# Derived from WordNet 3.0, Copyright 2006 by Princeton University, under the licence in WORDNET-LICENSE.",
        "# Written by scripts/english_word_classes.py. Corrections belong in en.toml.",
    ]
    for name, words in sorted(classify(Path(sys.argv[1])).items()):
        # Literal strings are parsed many times faster than those that may have escapes.
        lines += [f"{name} = '''", *textwrap.wrap(" ".join(sorted(words)), 120), "'''"]
    TARGET.write_text("\n".join(lines) + "\n")


if __name__ == "__main__":
    main()
