"""Checks payloads against the published Bot API specification, when a copy lies beside the checkout."""

import json
from functools import cache
from pathlib import Path

PATH = Path(__file__).resolve().parents[3] / "shared/data/bot-api-spec.json"
NEWER_THAN_THE_COPY = {"ephemeral_message_parameters", "is_ephemeral"}
PRIMITIVES = {"String": (str,), "Integer": (int,), "Float": (int, float), "Boolean": (bool,)}


@cache
def spec():
    return json.loads(PATH.read_bytes()) if PATH.exists() else None


def call_problem(method, params):
    if spec() is None:
        return None
    if method not in spec()["methods"]:
        return "no such method"
    return _fields_problem(spec()["methods"][method], params)


def value_problem(value, kind):
    """What is wrong with `value` as a `kind`, such as "Update" or "Array of Integer", or None."""
    if kind.startswith("Array of "):
        if not isinstance(value, list):
            return "must be an array"
        return next(filter(None, (value_problem(item, kind[9:]) for item in value)), None)
    if kind in PRIMITIVES:
        return None if type(value) in PRIMITIVES[kind] else f"must be {kind}"
    if kind == "InputFile":
        return None if hasattr(value, "filename") else "must be a file"
    definition = spec()["types"][kind]
    if "subtypes" in definition:
        return _union_problem(value, definition["subtypes"])
    return _fields_problem(definition, value) if isinstance(value, dict) else f"must be {kind}"


def _union_problem(value, kinds):
    problems = []
    for kind in kinds:
        if not (problem := value_problem(value, kind)):
            return None
        problems.append(problem)
    return problems[0]


def _fields_problem(definition, value):
    fields = {field["name"]: field for field in definition.get("fields", [])}
    if unknown := value.keys() - fields.keys() - NEWER_THAN_THE_COPY:
        return f"unknown field {min(unknown)}"
    for name, field in fields.items():
        if name not in value:
            if field["required"]:
                return f"{name} is required"
        elif problem := _union_problem(value[name], field["types"]):
            return f"{name}: {problem}"
    return None
