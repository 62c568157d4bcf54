"""Python's values as a deck's YAML, and back.

To the program every scalar is a text, which its key reads as a number, a formula or a name. PyYAML's own
types would get in the way: it takes 1e-6 for a text, and a boundary named `no` for False.
"""

import datetime
import os
import re
from collections.abc import Mapping, Sequence
from typing import Any

import numpy as np
import yaml

from faceflux.errors import InputError

Deck = str | os.PathLike[str] | Mapping[str, Any]

TEXT, LIST, MAP = (f"tag:yaml.org,2002:{name}" for name in ("str", "seq", "map"))
INTEGER = re.compile(r"0|-?[1-9][0-9]*")
REAL = re.compile(r"[-+]?(([0-9]+\.[0-9]*|\.[0-9]+)([eE][-+]?[0-9]+)?|[0-9]+[eE][-+]?[0-9]+)")
WORDS = {"true": True, "false": False, "null": None, "~": None, "": None}
NAME_OF_DICT = "deck"  # in messages, and the default title and output folder
PLACE_IN_DICT = re.compile(rf"(?<![\w/.]){NAME_OF_DICT}:(\d+):(\d+)(: [\w.]+(?=: ))?")
MOST_LEVELS = 64


def node_of(value: Any, place: str, level: int = 0) -> Any:
    if level > MOST_LEVELS:
        raise InputError(f"{place[:60]}... is nested without end")
    if isinstance(value, str | os.PathLike):
        return yaml.ScalarNode(TEXT, str.__str__(os.fsdecode(value)), style='"')
    if value is None or isinstance(value, bool | np.bool_):
        return yaml.ScalarNode(TEXT, "null" if value is None else "true" if value else "false")
    if isinstance(value, int | np.integer):
        return yaml.ScalarNode(TEXT, str(int(value)))
    if isinstance(value, float | np.floating):
        return yaml.ScalarNode(TEXT, repr(float(value)))
    if isinstance(value, datetime.date | np.datetime64):
        return yaml.ScalarNode(TEXT, str(value), style='"')
    if isinstance(value, Mapping):
        entries = [
            (node_of(key, place, level + 1), node_of(item, f"{place}.{key}", level + 1))
            for key, item in value.items()
        ]
        return yaml.MappingNode(MAP, entries)
    if hasattr(value, "__array__") and not isinstance(value, np.generic):
        array = np.asarray(value)
        return node_of(list(array) if array.ndim else array[()], place, level + 1)
    if isinstance(value, Sequence) and not isinstance(value, bytes | bytearray):
        return yaml.SequenceNode(LIST, [node_of(it, f"{place}.{i}", level + 1) for i, it in enumerate(value)])
    raise InputError(
        f"{place} is a {type(value).__name__}; a deck holds numbers, texts, paths, lists, arrays and dicts, "
        "and a formula is a text such as '1 + sin(x)'"
    )


def text_of(value: Any, place: str = NAME_OF_DICT) -> str:
    """On one line. Floats keep all their bits, and a text stays one text whatever it holds."""
    node = yaml.SequenceNode(LIST, [node_of(value, place)], flow_style=True)
    return str(yaml.serialize(node, Dumper=yaml.BaseDumper, allow_unicode=True, width=2**30)).strip()[1:-1]


def setting_of(key: str, value: Any) -> str:
    """As for --set."""
    if not isinstance(key, str) or "=" in key:
        raise InputError(
            f"{key!r} is no key to set; write a dotted one and its value, as {{'time.end': 0.5}}"
        )
    return f"{key}={text_of(value, key)}"


def settings_of(settings: Mapping[str, Any]) -> list[str]:
    if not isinstance(settings, Mapping):
        raise InputError("settings are a dict of dotted keys and their values, as {'time.end': 0.5}")
    return [setting_of(key, value) for key, value in settings.items()]


def value_of(node: Any) -> Any:
    if isinstance(node, yaml.MappingNode):
        return {str(key.value): value_of(item) for key, item in node.value}
    if isinstance(node, yaml.SequenceNode):
        return [value_of(item) for item in node.value]
    if node.style:
        return node.value
    if INTEGER.fullmatch(node.value):
        return int(node.value)
    return float(node.value) if REAL.fullmatch(node.value) else WORDS.get(node.value, node.value)


def parse(text: str) -> Any:
    """What the program printed of a deck. Keys are always texts."""
    try:
        node = yaml.compose(text, Loader=yaml.BaseLoader)
    except yaml.YAMLError as reason:
        raise ValueError(" ".join(str(reason).split())) from None
    return None if node is None else value_of(node)


def keys_at(node: Any, offset: int) -> list[str]:
    """Those that lead to this character of the text."""
    if isinstance(node, yaml.ScalarNode):
        return []
    for i, entry in enumerate(node.value):
        key, item = entry if isinstance(entry, tuple) else (None, entry)
        if (key or item).start_mark.index <= offset < item.end_mark.index:
            return [key.value if key else str(i), *keys_at(item, offset)]
    return []


def with_keys_for_places(message: str, text: str) -> str:
    """A line and column of the text that a dict became would tell its author nothing."""

    def dotted_key(place: re.Match[str]) -> str:
        try:
            keys = keys_at(yaml.compose(text, Loader=yaml.BaseLoader), int(place[2]) - 1)
        except yaml.YAMLError:
            keys = []
        key, named = ".".join(keys) or NAME_OF_DICT, place[3] or ""
        return key if named == f": {key}" else key + named

    return PLACE_IN_DICT.sub(dotted_key, message)
