"""Which files of a folder or an archive hold captions, where the others only belong to them."""

import io
import re
from collections.abc import Callable, Sequence
from pathlib import PurePosixPath
from posixpath import normpath

from bioid_core.formats.files.xml_parsing import attribute, stream_elements
from bioid_core.support.errors import InputError

_PAGE = re.compile(r"\.[xs]?html?$", re.IGNORECASE)
_ARTICLE_ITEMS = ("article", "article-metadata", "manuscript", "article-source", "main-document")
_FIGURE = re.compile(rb"<(?:\w+:)?fig[\s>]")


def without_parts(names: Sequence[str], read: Callable[[str], bytes]) -> list[str]:
    """Of a MECA package its article alone, and a saved page without its folder of scripts."""
    pages = {f"{_PAGE.sub('', name)}_files/" for name in names if _PAGE.search(name)}
    known, parts = set(names), set()
    for name in names:
        if name.rpartition("/")[2] == "manifest.xml":
            parts |= _meca_parts(name, known, read)
    return [
        name
        for name in names
        if name not in parts and name[: name.rfind("_files/") + len("_files/")] not in pages
    ]


def _meca_parts(manifest: str, names: set[str], read: Callable[[str], bytes]) -> set[str]:
    """All but the article's JATS or, where that is only its front matter, the manuscript."""
    folder = PurePosixPath(manifest).parent
    parts, articles = {manifest, str(folder / "mimetype")}, []

    def fitness(name: str) -> int:
        if name.lower().endswith("xml"):
            return 4 if _FIGURE.search(read(name)) else 1
        return {".docx": 3, ".pdf": 2}.get(PurePosixPath(name).suffix.lower(), 0)

    try:
        for item in stream_elements(io.BytesIO(read(manifest)), "item"):
            links = (attribute(each, "href") for each in item.iterchildren("{*}instance"))
            paths = [path for link in links if (path := normpath(str(folder / link))) in names]
            parts.update(paths)
            if (item.get("type") or item.get("item-type") or "").lower() in _ARTICLE_ITEMS:
                articles += paths
    except InputError:
        return set()
    return parts - {max(articles[:10], key=fitness)} if articles else set()
