"""Edits of JSON bytes, checked against a parser."""

import json
from contextlib import suppress

from hypothesis import given, settings
from hypothesis import strategies as st

from es_topiclabel.search.plan import take_options
from es_topiclabel.server import splicing
from es_topiclabel.server.asking import taken_apart

seeded = settings(max_examples=100, derandomize=True, deadline=None)
texts = st.sampled_from(["ext", "topiclabel", '"ext"', "\\", "]}", "/*", "//", "é", "\ud83d", ""])
values = st.recursive(
    st.none() | st.booleans() | st.integers() | st.floats(allow_nan=False) | texts,
    lambda inner: (
        st.lists(inner, max_size=3)
        | st.dictionaries(texts, inner, max_size=3)
        | inner.map(lambda value: json.loads("[" * 20 + json.dumps(value) + "]" * 20))
    ),
    max_leaves=8,
)
objects = st.dictionaries(texts, values, max_size=3)
bodies = objects | st.builds(
    lambda *parts: parts[0] | {"ext": parts[1] | {"topiclabel": parts[2]}} | parts[3], objects, objects, values, objects
)
gaps = st.sampled_from(["", " ", "\r\n\t", '/* "}, **/', "// ]\n"])


def spelled(value, gap):
    return f"{gap}{json.dumps(value, separators=(f'{gap},{gap}', f'{gap}:{gap}'))}{gap}".encode()


def read(text):
    return json.loads(splicing.without_comments(text))


@seeded
@given(bodies, gaps)
def test_taking_our_key_out_agrees_with_the_library(body, gap):
    asking = taken_apart(spelled(body, gap))
    if isinstance(body.get("ext"), dict) and "topiclabel" in body["ext"]:
        assert (read(asking.search), read(asking.options)) == (take_options(body)[0], body["ext"]["topiclabel"])
    else:
        assert asking is None


@seeded
@given(objects, st.sampled_from(["ext", "new"]), values, gaps)
def test_setting_a_member(body, key, value, gap):
    assert read(splicing.with_member(spelled(body, gap), key, spelled(value, ""))) == body | {key: value}


@seeded
@given(st.lists(values, max_size=4), gaps)
def test_items(array, gap):
    assert [read(item) for item in splicing.items(spelled(array, gap))] == array


@seeded
@given(bodies, gaps, st.integers(0, 200), st.integers(0, 200), st.binary(max_size=3))
def test_damaged_text_is_a_value_error_at_worst(body, gap, at, length, noise):
    whole = spelled(body, gap)
    text = whole[:at] + noise + whole[at + length :]
    if asking := taken_apart(text):
        assert asking.options in text
    with suppress(ValueError):
        assert b"<topics>" in splicing.with_topics(text, b"<topics>")
