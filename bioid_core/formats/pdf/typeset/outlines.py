"""The shapes of a font's characters."""

import ctypes
from itertools import pairwise
from typing import Any

import pypdfium2.raw as raw

Point = tuple[float, float]


class Outline:
    """One character's shape, as polygons in ems."""

    def __init__(self, font: Any, character: str) -> None:
        self.contours: list[list[Point]] = []
        path = raw.FPDFFont_GetGlyphPath(font, ord(character), 1.0)
        x, y = ctypes.c_float(), ctypes.c_float()
        for index in range(raw.FPDFGlyphPath_CountGlyphSegments(path) if path else 0):
            segment = raw.FPDFGlyphPath_GetGlyphPathSegment(path, index)
            raw.FPDFPathSegment_GetPoint(segment, x, y)
            if not self.contours or raw.FPDFPathSegment_GetType(segment) == raw.FPDF_SEGMENT_MOVETO:
                self.contours.append([])
            self.contours[-1].append((x.value, y.value))
        xs, ys = zip(*[p for contour in self.contours for p in contour] or [(0, 0)], strict=True)
        self.bottom, self.top = min(ys), max(ys)
        self.width, self.height = max(xs) - min(xs), self.top - self.bottom

    def crossings(self, y: float) -> list[float]:
        return sorted(
            x0 + (x1 - x0) * (y - y0) / (y1 - y0)
            for contour in self.contours
            for (x0, y0), (x1, y1) in pairwise([*contour, contour[0]])
            if (y0 <= y) != (y1 <= y)
        )

    def crossings_at(self, share: float) -> list[float]:
        """At a share of its height."""
        return self.crossings(self.bottom + share * self.height)

    def breadth(self, share: float) -> float:
        crossings = self.crossings_at(share)
        return crossings[-1] - crossings[0] if crossings else 0
