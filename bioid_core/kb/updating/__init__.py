"""Makes a new version of the knowledge base from the providers' files, local or downloaded."""

from bioid_core.kb.updating.building import BuildReport, build, update

__all__ = ["BuildReport", "build", "update"]
