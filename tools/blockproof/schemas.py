"""The shipped JSON Schemas, and validation that gives one message."""

import json
import textwrap
from collections.abc import Iterable, Mapping
from contextlib import suppress
from dataclasses import dataclass
from functools import cache, lru_cache
from pathlib import Path
from typing import Any

import jsonschema_rs
from jsonschema import Draft202012Validator
from jsonschema.exceptions import ValidationError, best_match
from referencing import Registry
from referencing.exceptions import Unresolvable
from referencing.jsonschema import DRAFT202012

from blockproof.errors import BlockproofError

_LONGEST_QUOTE = 60


@dataclass(frozen=True)
class Violation:
    """How a document breaks a schema, and where."""

    path: tuple[str | int, ...]
    cause: str

    def __str__(self) -> str:
        return f"at {json_path(self.path)}: {self.cause}"


def json_path(path: Iterable[str | int]) -> str:
    return "$" + "".join(
        f".{key}" if str(key).isidentifier() else f"[{json.dumps(key, ensure_ascii=False)}]" for key in path
    )


@cache
def data_folder() -> Path:
    """What holds the shipped files: beside the package in a wheel, and the repository's root in a checkout."""
    beside = Path(__file__).resolve().parents[1]
    in_checkout = beside.name == "tools" and (beside.parent / "schemas").is_dir()
    return beside.parent if in_checkout else beside / "blockproof_data"


def schema_folder() -> Path:
    return data_folder() / "schemas"


@cache
def _registry() -> Registry[Any]:
    # With a registry of our own, jsonschema never fetches a $ref that it does not know.
    return (
        Registry()
        .with_resources(
            (path.name, DRAFT202012.create_resource(json.loads(path.read_text(encoding="utf-8"))))
            for path in schema_folder().glob("*.schema.json")
        )
        .crawl()
    )


def validator(schema: Mapping[str, Any]) -> Draft202012Validator:
    return Draft202012Validator(schema, registry=_registry())


@cache
def _fast_validator(reference: str) -> jsonschema_rs.Validator:
    """For shipped schemas. It passes a valid document far sooner; jsonschema explains an invalid one better."""
    registry = jsonschema_rs.Registry(
        [(f"json-schema:///{name}", _registry().contents(name)) for name in _registry()]
    )
    return jsonschema_rs.validator_for({"$ref": reference}, registry=registry, offline=True)


def _quoted_briefly(error: ValidationError) -> str:
    quote = repr(error.instance)
    if len(quote) <= _LONGEST_QUOTE:
        return textwrap.shorten(error.message, 400)
    return textwrap.shorten(error.message.replace(quote, quote[:_LONGEST_QUOTE] + "…"), 400)


def violation(document: Any, schema: str | Mapping[str, Any]) -> Violation | None:
    """The most telling way in which the document breaks the schema, if it does.

    The schema is given whole, or by name: ``"manifest"``, ``"protocol#/$defs/reply"``.
    """
    if isinstance(schema, str):
        name, _, pointer = schema.partition("#")
        schema = {"$ref": f"{name}.schema.json#{pointer}"}
        with suppress(ValueError):  # It takes no lone surrogates, for one.
            if _fast_validator(schema["$ref"]).is_valid(document):
                return None
    try:
        error = best_match(validator(schema).iter_errors(document))
    except Unresolvable as unknown:
        return Violation((), f"the schema refers to {unknown.ref!r}, which is not in it and is never fetched")
    except RecursionError:
        return Violation((), "the value or its schema is nested too deeply")
    return None if error is None else Violation(tuple(error.absolute_path), _quoted_briefly(error))


def small_violation(document: Any, schema: Mapping[str, Any]) -> Violation | None:
    """As `violation`, for config values and signals' shapes, of which a library repeats a few many times."""
    return _small_violation(json.dumps([document, schema]))


@lru_cache(maxsize=4096)
def _small_violation(document_and_schema: str) -> Violation | None:
    return violation(*json.loads(document_and_schema))


def validate(document: Any, schema: str | Mapping[str, Any], place: str) -> None:
    """Raise a BlockproofError that starts with ``place`` unless the document is valid."""
    if found := violation(document, schema):
        raise BlockproofError(f"{place}: {found}")


def schema_violation(schema: Mapping[str, Any]) -> Violation | None:
    """Why a user's schema is not a JSON Schema, if it is not."""
    return _schema_violation(json.dumps(schema))


@cache
def _schema_violation(text: str) -> Violation | None:
    # Libraries repeat a few schemas many times, and the metaschema is slow.
    meta = Draft202012Validator(
        Draft202012Validator.META_SCHEMA,
        registry=_registry(),
        format_checker=Draft202012Validator.FORMAT_CHECKER,
    )
    error = best_match(meta.iter_errors(json.loads(text)))
    return None if error is None else Violation(tuple(error.absolute_path), _quoted_briefly(error))
