"""Gives a command a flag for each setting."""

import inspect
from collections.abc import Callable, Mapping
from functools import wraps
from typing import Annotated, Any, TypeVar

import typer
from pydantic import BaseModel, ValidationError
from pydantic.fields import FieldInfo

from attendo.core.errors import InvalidRequest, explain

M = TypeVar("M", bound=BaseModel)
Command = Callable[..., None]


def read_settings(kind: type[M], given: Mapping[str, Any]) -> M:
    """What is None is left to the environment, or to its default."""
    try:
        return kind(**{name: value for name, value in given.items() if value is not None})
    except ValidationError as error:
        raise InvalidRequest(f"A setting is wrong. {explain(error.errors())}") from error


def with_flags(kind: type[BaseModel]) -> Callable[[Command], Command]:
    """The command's first parameter receives the settings."""

    def decorate(command: Command) -> Command:
        @wraps(command)
        def run(**arguments: Any) -> None:
            given = {name: arguments.pop(name) for name in kind.model_fields}
            command(read_settings(kind, given), **arguments)

        own = list(inspect.signature(command).parameters.values())[1:]
        parameters = [*own, *map(_flag, kind.model_fields, kind.model_fields.values())]
        run.__signature__ = inspect.Signature(parameters)  # type: ignore[attr-defined]
        run.__annotations__ = {parameter.name: parameter.annotation for parameter in parameters}
        return run

    return decorate


def _flag(name: str, field: FieldInfo) -> inspect.Parameter:
    """Its default is None, which leaves the choice to the environment."""
    shown = False if field.default_factory or field.default in (None, []) else str(field.default)
    option = typer.Option(help=field.description, show_default=shown, rich_help_panel="Settings")
    kind: Any = field.annotation
    annotation = Annotated[kind | None, option]
    return inspect.Parameter(
        name, inspect.Parameter.KEYWORD_ONLY, default=None, annotation=annotation
    )
