"""Every switch of the recognizer and the linker."""

from collections.abc import Iterable
from typing import Self

from pydantic import BaseModel, ConfigDict, ValidationError

from bioid_core.linker.settings import LinkerSettings
from bioid_core.recognizer.settings import RecognizerSettings
from bioid_core.support.errors import InputError


class Settings(BaseModel):
    model_config = ConfigDict(extra="forbid", frozen=True)

    recognizer: RecognizerSettings = RecognizerSettings()
    linker: LinkerSettings = LinkerSettings()

    def changed(self, changes: Iterable[str]) -> Self:
        """A copy with changes such as `recognizer.epochs=4`."""
        values = self.model_dump()
        for change in changes:
            name, _, value = change.partition("=")
            part, _, field = name.strip().partition(".")
            if field not in values.get(part, {}):
                choices = ", ".join(f"{p}.{f}" for p, fields in values.items() for f in fields)
                raise InputError(f'There is no setting "{name}". The settings are: {choices}.')
            values[part][field] = value
        try:
            return self.model_validate(values)
        except ValidationError as error:
            problem = error.errors()[0]
            name = ".".join(map(str, problem["loc"]))
            raise InputError(f'{name} cannot be "{problem["input"]}". {problem["msg"]}.') from None
