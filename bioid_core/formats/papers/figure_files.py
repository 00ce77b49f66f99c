"""From the names of a figure's image files to its copy for the screen."""

import re
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import replace
from itertools import islice
from pathlib import PurePosixPath
from urllib.parse import unquote

from bioid_core.formats import limits
from bioid_core.formats.files.images import SUFFIXES, screen_copy
from bioid_core.formats.files.sources import Source
from bioid_core.formats.files.unpacking import UNPACKING_ERRORS
from bioid_core.formats.papers.legends import Legend
from bioid_core.formats.papers.manuscript import Block
from bioid_core.formats.spans import Notice, ignore
from bioid_core.support.errors import InputError
from bioid_core.text.article import Figure

_FOLDERS = ("", "figures", "images", "graphics", "graphic", "media", "assets", "img")
_SUFFIX = re.compile(r"\.(?:jpe?g|png|tiff?|webp|bmp|gif|eps|svg|pdf)$", re.IGNORECASE)


def read_figures(
    wanted: Iterable[tuple[str, Sequence[str]]],
    load: Callable[[str], bytes | None],
    report: Notice,
) -> tuple[Figure, ...]:
    """For each label, its named files as one image. A fault costs only that image."""
    figures: dict[str, Figure] = {}
    missing, loaded = [], 0
    for label, names in wanted:
        if loaded >= limits.MAX_IMAGES:
            report(f"left out the images past the limit of {limits.MAX_IMAGES} for an article.")
            break
        try:
            if len(names) > limits.MAX_FIGURE_PARTS:
                raise InputError(f"it is in more than {limits.MAX_FIGURE_PARTS} pieces, the limit.")
            parts = list(filter(None, map(load, names)))
            loaded += len(parts)
            if parts and label not in figures:
                figures[label] = Figure(label, screen_copy(*parts))
            elif names and not parts:
                missing.append(label)
        except InputError as error:
            report(f'left out the image of "{label}": {error}')
        except UNPACKING_ERRORS as error:
            report(f'left out the image of "{label}": it cannot be read ({error}).')
    # An article that comes without any image lacks nothing.
    if figures and missing:
        report(f"found no image for {', '.join(missing)}.")
    return tuple(figures.values())


def unpaired_figures(
    blocks: Iterable[Block], legends: Iterable[Legend], load: Callable[[str], bytes | None]
) -> tuple[Figure, ...]:
    """The manuscript's pictures that no legend got."""
    paired = {name for legend in legends for name in legend.images}
    others = dict.fromkeys(name for block in blocks for name in block.images if name not in paired)
    wanted = ((name, [name]) for name in islice(others, limits.MAX_UNPAIRED_FIGURES))
    return tuple(replace(each, label="") for each in read_figures(wanted, load, ignore))


def image_beside(source: Source, link: str) -> bytes | None:
    """The file that a link means, in whichever format it came. Nothing is fetched."""
    return next(filter(None, map(source.beside, _paths(link))), None)


def _paths(link: str) -> Iterator[str]:
    path = PurePosixPath(unquote(re.split("[?#]", link)[0]).replace("\\", "/"))
    # Only the document's folder and those below it: a file must not reach for others' images.
    is_below = not (path.is_absolute() or ".." in path.parts or ":" in str(path.parent))
    stem = _SUFFIX.sub("", path.name)
    if not stem or ":" in stem or "\0" in str(path):
        return
    for folder in dict.fromkeys((str(path.parent) if is_below else "", *_FOLDERS)):
        for suffix in SUFFIXES:
            for spelling in (suffix, suffix.upper()):
                yield str(PurePosixPath(folder, stem + spelling))
