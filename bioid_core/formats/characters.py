"""Characters that a format or a database cannot hold. Each is replaced by one, so offsets hold."""

import re

_LINE_BREAKS = re.compile(r"[\t\n\r\x0b\x0c\x1c-\x1e\x85\u2028\u2029]")
_NOT_IN_XML = re.compile(r"[\x00-\x08\x0b\x0c\x0e-\x1f\ud800-\udfff\ufffe\uffff]")
_UNSTORABLE = re.compile(r"[\x00\ud800-\udfff]")


def on_one_line(text: str) -> str:
    return _LINE_BREAKS.sub(" ", text)


def xml_safe(text: str) -> str:
    return _NOT_IN_XML.sub(" ", text)


def storable(text: str) -> str:
    """Without NUL and lone surrogates, which SQLite and PostgreSQL refuse."""
    return _UNSTORABLE.sub("\ufffd", text)
