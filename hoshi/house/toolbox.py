"""Describing tools to the model, checking its arguments, and running them."""

import inspect
from collections.abc import Awaitable, Callable
from dataclasses import replace
from functools import cache, partial
from typing import Any, TypeVar, get_type_hints

from pydantic import BaseModel, ConfigDict, ValidationError, create_model

import prompts
from hoshi.core.errors import Refused
from hoshi.house import House
from hoshi.house.features import Effect, Preview, Result, Scope, Tool
from hoshi.store.changes import Change

Value = TypeVar("Value")


async def resolved(value: Value | Awaitable[Value]) -> Value:
    return await value if isinstance(value, Awaitable) else value


def name_of(tool: Tool) -> str:
    return str(tool.definition["name"]) if tool.definition else tool.run.__name__


def definition(tool: Tool, *, private: bool = True) -> dict[str, Any]:
    return tool.definition or _definition(_function(tool), private)


def checked(tool: Tool, raw: dict[str, Any]) -> dict[str, Any]:
    """The model's arguments as the tool's annotations ask for them."""
    if tool.definition:
        return raw
    schema = definition(tool)["input_schema"]
    given = {}
    for name, value in raw.items():
        # A model may write "" for what it leaves out, and a lone value for a list of one.
        if value is not None and (value != "" or name in schema.get("required", ())):
            is_list = schema["properties"].get(name, {}).get("type") == "array"
            given[name] = [value] if is_list and not isinstance(value, list) else value
    try:
        parsed = _parameters(_function(tool)).model_validate(given)
    except ValidationError as error:
        faults = (f"{'.'.join(map(str, fault['loc']))}: {fault['msg']}" for fault in error.errors())
        raise Refused("core.bad_arguments", faults="; ".join(faults)) from None
    return {name: getattr(parsed, name) for name in parsed.model_fields_set}


def preview(tool: Tool, scope: Scope, arguments: dict[str, Any]) -> Preview:
    return tool.preview(scope, **arguments) if tool.preview else Preview(name_of(tool))


async def call(
    house: House,
    tool: Tool,
    scope: Scope,
    arguments: dict[str, Any],
    keep: Callable[[Result], None] = lambda result: None,
) -> Result:
    """Run a tool. `keep` stores its result, in the same transaction as a local write."""
    if tool.fetch:
        arguments = {**arguments, "fetched": await tool.fetch(scope, **arguments)}
    run = partial(tool.run, scope, **arguments)
    outside = None if tool.effect is Effect.WRITE else await resolved(run())
    with house.store.atomic():
        result = outside or with_undo(house, scope, run)
        assert isinstance(result, Result), "a write cannot be async"
        keep(result)
    return result


def with_undo(house: House, scope: Scope, write: Callable[[], Value]) -> Value:
    """Run a write. If it changed the household's data, its last receipt can take that back."""
    with house.store.changes.watching() as rows:
        result = write()
    if not (rows and isinstance(result, Result) and result.receipts):
        return result
    summary = "\n".join(receipt.text for receipt in result.receipts)
    change = Change(chat=scope.chat.id, person=scope.person.id, at=scope.now, summary=summary, rows=rows)
    *earlier, last = result.receipts
    return replace(result, receipts=(*earlier, replace(last, change=house.store.changes.add(change).id)))


def _function(tool: Tool) -> Callable[..., Any]:
    # Methods of different objects share one schema.
    return getattr(tool.run, "__func__", tool.run)


@cache
def _parameters(function: Callable[..., Any]) -> type[BaseModel]:
    hints = get_type_hints(function, include_extras=True)
    fields: dict[str, Any] = {
        name: (hints[name], ... if parameter.default is parameter.empty else parameter.default)
        for name, parameter in inspect.signature(function).parameters.items()
        if name not in ("self", "scope", "fetched")
    }
    config = ConfigDict(extra="forbid", coerce_numbers_to_str=True)
    return create_model(function.__name__, __config__=config, **fields)


@cache
def _definition(function: Callable[..., Any], private: bool) -> dict[str, Any]:
    words = dict(prompts.tools()[function.__name__])
    full = _parameters(function).model_json_schema()
    schema = _lean(full, full.get("$defs", {}))
    description = words.pop("description")
    for name, meaning in words.items():
        schema["properties"][name]["description"] = meaning
    if not private:  # only a private chat can name another
        schema["properties"].pop("group", None)
    return {"name": function.__name__, "description": description, "input_schema": schema}


def _lean(schema: dict[str, Any], named: dict[str, Any]) -> dict[str, Any]:
    """Only what the model needs of pydantic's schema, since it is paid for on every request."""
    if "$ref" in schema:
        return _lean(named[schema["$ref"].rpartition("/")[2]], named)
    if "anyOf" in schema:
        options = [_lean(option, named) for option in schema["anyOf"] if option.get("type") != "null"]
        return options[0] if len(options) == 1 else {"anyOf": options}
    lean: dict[str, Any] = {
        key: schema[key] for key in ("type", "enum", "format", "required") if key in schema
    }
    if "items" in schema:
        lean["items"] = _lean(schema["items"], named)
    if "properties" in schema:
        lean["properties"] = {name: _lean(part, named) for name, part in schema["properties"].items()}
    return lean
