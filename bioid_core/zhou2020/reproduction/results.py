"""The file of finished experiments, from which a later run goes on."""

from pathlib import Path
from typing import Any

from pydantic import BaseModel, ValidationError

from bioid_core.support.errors import InputError
from bioid_core.support.files import check_format, write_file, writing
from bioid_core.zhou2020.reproduction.experiments import Budget

FORMAT_VERSION = 1


class Result(BaseModel):
    cpu_seconds: float
    """With whatever it had to train first; work lost to an interruption is not counted."""
    figures: dict[str, Any]


class Results(BaseModel):
    format: int = FORMAT_VERSION
    budget: Budget = Budget()
    data: dict[str, Any] = {}
    """What was trained and scored on. Results on other data cannot join these."""
    runs: dict[str, Result] = {}

    @property
    def cpu_seconds(self) -> float:
        return sum(run.cpu_seconds for run in self.runs.values())

    @classmethod
    def read(cls, path: Path) -> "Results":
        """Empty, if there is no such file yet."""
        try:
            results = cls.model_validate_json(path.read_bytes())
        except FileNotFoundError:
            return cls()
        except OSError as error:
            raise InputError(f"Cannot read {path}: {error.strerror}.") from error
        except ValidationError as error:
            raise InputError(f"{path} is no results file: {error.errors()[0]['msg']}.") from error
        check_format(path, results.format, FORMAT_VERSION)
        if "budget" not in results.model_fields_set:
            raise InputError(f"{path} is no results file: it states no budget.")
        return results

    def write(self, path: Path) -> None:
        with writing(path):
            path.parent.mkdir(parents=True, exist_ok=True)
        write_file(path, self.model_dump_json(indent=1) + "\n")

    def with_budget(self, changes: list[str]) -> "Results":
        """With changes such as `share=0.5`, which are refused once an experiment is finished."""
        values = {name.strip(): value for name, _, value in (c.partition("=") for c in changes)}
        try:
            budget = Budget.model_validate(self.budget.model_dump() | values)
        except ValidationError as error:
            problem = error.errors()[0]
            raise InputError(
                f'The budget cannot have {problem["loc"][0]}="{problem["input"]}". '
                f"{problem['msg']}. Its parts are: {', '.join(Budget.model_fields)}."
            ) from None
        if self.runs and budget != self.budget:
            raise InputError(
                f"The results so far have another budget ({self.budget}). Name a new results file."
            )
        return self.model_copy(update={"budget": budget})
