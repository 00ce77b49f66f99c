"""Makes a new version of the knowledge base from the providers' files, local or downloaded."""

from bioid_core.kb.updating.building import Report, build, update

__all__ = ["Report", "build", "update"]
