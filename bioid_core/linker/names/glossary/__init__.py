"""What a paper itself says its names are."""

from bioid_core.linker.names.glossary.glossary import Glossary, glossary_of
from bioid_core.linker.names.glossary.statements import Gloss

__all__ = ["Gloss", "Glossary", "glossary_of"]
