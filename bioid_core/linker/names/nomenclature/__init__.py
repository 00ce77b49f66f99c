"""How biologists write a gene's name: in lists, genotypes and constructs.

`mend_spans` completes what the recognizer found, and `read_name` says what a span means. Neither
keeps any state, so `read_name` also serves stored spans and those that a curator made.
"""

from bioid_core.linker.names.nomenclature.mending import mend_spans
from bioid_core.linker.names.nomenclature.reading import WrittenName, read_name

__all__ = ["WrittenName", "mend_spans", "read_name"]
