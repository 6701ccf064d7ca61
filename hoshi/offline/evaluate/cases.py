"""Reading labelled cases, one JSON object on each line."""

from pathlib import Path
from typing import Annotated, Any, Self, TypeVar

from pydantic import (
    BaseModel,
    BeforeValidator,
    ConfigDict,
    Field,
    ValidationError,
    model_validator,
)

from hoshi.core.decisions import Action
from hoshi.core.errors import Problem

MAX_BYTES = 50_000_000


def _trimmed(value: Any) -> Any:
    return (value.strip() or None) if isinstance(value, str) else value


def _spelt_plainly(value: Any) -> Any:
    return _trimmed(value.lower()) if isinstance(value, str) else value


Label = Annotated[str | None, BeforeValidator(_trimmed)]


class Line(BaseModel):
    model_config = ConfigDict(frozen=True, coerce_numbers_to_str=True, str_strip_whitespace=True)

    sender: str = Field(alias="from", min_length=1)
    text: str
    reply_to: int | None = None


class Identified(BaseModel):
    model_config = ConfigDict(frozen=True)

    id: str | int


AnyCase = TypeVar("AnyCase", bound=Identified)


class Case(Identified):
    chat: tuple[Line, ...] = Field(min_length=1)
    busy: Label = None
    want: Annotated[Action | None, BeforeValidator(_spelt_plainly)] = None
    kind: Label = None
    language: Label = None

    @model_validator(mode="after")
    def _replies_look_back(self) -> Self:
        for index, line in enumerate(self.chat):
            if line.reply_to is not None and not 0 <= line.reply_to < index:
                raise ValueError(f"chat.{index}.reply_to must be the index of an earlier message, from 0")
        return self


def read_cases(path: Path, kind: type[AnyCase]) -> list[AnyCase]:
    path = path.expanduser()
    try:
        if path.stat().st_size > MAX_BYTES:
            raise Problem(f"Cannot read {path}: it is over the limit of {MAX_BYTES // 1_000_000} MB.")
        text = path.read_text(encoding="utf-8-sig")
    except OSError as error:
        raise Problem(f"Cannot read {path}: {(error.strerror or str(error)).lower()}.") from None
    except UnicodeDecodeError:
        raise Problem(f"Cannot read {path}: it is not UTF-8 text. Save it again as UTF-8.") from None
    cases, lines_by_id = [], dict[str, int]()
    for number, line in enumerate(text.split("\n"), 1):  # `splitlines` would also split inside strings
        if not line.strip():
            continue
        try:
            case = kind.model_validate_json(line)
        except ValidationError as error:
            raise Problem(f"{path}, line {number}: {_fault(error)}.") from None
        if (first := lines_by_id.setdefault(str(case.id), number)) != number:
            raise Problem(f"{path}, line {number}: the id {case.id!r:.40} is already used on line {first}.")
        cases.append(case)
    if not cases:
        raise Problem(f"{path} holds no cases.")
    return cases


def _fault(error: ValidationError) -> str:
    fault = error.errors()[0]
    if fault["type"] in ("json_invalid", "model_type") and not fault["loc"]:
        detail = fault["msg"].removeprefix("Invalid JSON: ").replace("line 1 ", "")
        return f"each line must be one whole JSON object ({detail})"
    where = "id" if fault["loc"][:1] == ("id",) else ".".join(map(str, fault["loc"]))
    if fault["type"] == "missing":
        return f"{where} is missing"
    return f"{where}: {fault['msg']}" if where else fault["msg"].removeprefix("Value error, ")
