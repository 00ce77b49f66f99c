"""The tables. Change them only together with a migration."""

# Each module adds its tables to `Base.metadata`.
from db.schema import decisions, papers, team

__all__ = ["decisions", "papers", "team"]
