"""Between attrs classes and the plain data of JSON, by cattrs. Import it late where `check` would pay for it.

Keys come in the order of the fields. A field that has a default is left out while it holds that default.
"""

from __future__ import annotations

import base64
from collections.abc import Callable
from typing import Any, TypeVar, get_args

import attrs
import cattrs
from cattrs.gen import make_dict_structure_fn, make_dict_unstructure_fn

T = TypeVar("T")
Data = dict[str, Any]
"""A JSON object. As the type of a field, one that is passed on unread."""

INLINE = {"inline": True}
"""The metadata of a field whose own keys stand in its place."""

_converter = cattrs.Converter(detailed_validation=False, unstruct_collection_overrides={tuple: list})


def to_data(record: attrs.AttrsInstance) -> Data:
    data: Data = _converter.unstructure(record)
    return data


def from_data(shape: type[T], data: object) -> T:
    """For data that may be a stranger's. Raises ValueError unless it has that shape."""
    try:
        return _converter.structure(data, shape)
    except (KeyError, TypeError, AttributeError) as error:
        raise ValueError(f"not a {shape.__name__}") from error


def _inlined(shape: Any) -> set[str]:
    return {field.name for field in attrs.fields(shape) if field.metadata == INLINE}


@_converter.register_unstructure_hook_factory(attrs.has)
def _writer(shape: Any) -> Callable[[Any], Data]:
    nested, inlined = make_dict_unstructure_fn(shape, _converter, _cattrs_omit_if_default=True), _inlined(shape)

    def write(record: Any) -> Data:
        data, flat = nested(record), Data()
        for field in attrs.fields(shape):
            if field.name in data:
                flat |= data[field.name] if field.name in inlined else {field.name: data[field.name]}
        return flat

    return write if inlined else nested


@_converter.register_structure_hook_factory(attrs.has)
def _reader(shape: Any) -> Callable[[Any, Any], Any]:
    nested, inlined = make_dict_structure_fn(shape, _converter), _inlined(shape)
    return lambda data, _: nested(data | dict.fromkeys(inlined, data), shape)


@_converter.register_unstructure_hook_factory(lambda type_: getattr(type_, "__origin__", None) is list)
def _list_writer(shape: Any) -> Callable[[Any], list[Any]]:
    """Twice as quick as cattrs' own, which a view calls hundreds of times."""
    write = _converter.get_unstructure_hook(get_args(shape)[0], cache_result=False)
    return lambda items: [*map(write, items)] if items else []


def _exactly(value: object, wanted: type) -> object:
    """By itself cattrs would make a text of anything."""
    if type(value) is not wanted:
        raise TypeError(f"not {wanted.__name__}")
    return value


for _plain in (str, int, bool):
    _converter.register_structure_hook(_plain, _exactly)
_converter.register_structure_hook_func(lambda type_: type_ is object, lambda value, _: value)
_converter.register_unstructure_hook_func(lambda type_: type_ in (Data, int | None, str | None), lambda data: data)
_converter.register_unstructure_hook_func(lambda type_: type_ == list[str], list)
_converter.register_unstructure_hook(bytes, lambda data: base64.b64encode(data).decode())
_converter.register_structure_hook(bytes, lambda text, _: base64.b64decode(text, validate=True))
