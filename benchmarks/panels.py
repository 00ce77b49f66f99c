"""How well panel starts are found in SourceData's figures, joined again from their panels.

python benchmarks/panels.py CORPUS.jsonl.xz [--errors]
"""

import argparse
import json
import lzma
import re
import time
from collections import Counter, defaultdict
from pathlib import Path
from typing import Any

from bioid_core.text.markup import Markup
from bioid_core.text.panels import find_panels

Row = dict[str, Any]

# Kept apart from the splitter's own patterns, and looser, so that it cannot flatter them.
LETTERED = re.compile(r"\W{0,2}[A-Za-z]\b")
OPENING = re.compile(r"\W{0,2}((?:[A-Za-z]\b(?:\W{1,3}|\W{1,3}and\W)?)+)")


def figures(path: Path) -> list[list[Row]]:
    found = defaultdict(list)
    with lzma.open(path, "rt", encoding="utf-8", newline="\n") as lines:
        for row in map(json.loads, lines):
            found[row["article"], row["figure"]].append(row)
    return list(found.values())


def joined(panels: list[Row]) -> tuple[str, list[Markup], set[int]]:
    text, markup, starts = "", [], set()
    for panel in panels:
        starts.add(len(text) + len(panel["text"]) - len(panel["text"].lstrip()))
        shift = len(text)
        markup += [
            Markup(m["start"] + shift, m["end"] + shift, m["style"]) for m in panel["markup"]
        ]
        text += panel["text"] + " "
    return text, markup, starts


def once_each(panels: list[Row]) -> list[Row]:
    """Curators copied the text of "(A-C)" for each of A, B and C; the legend had it once."""
    first: dict[str, Row] = {}
    for panel in panels:
        first.setdefault(panel["text"].strip()[:25], panel)
    return list(first.values())


def is_whole(panels: list[Row]) -> bool:
    """Whether the openings go through the alphabet. A gap is a panel left inside another."""
    expected = "a"
    for panel in panels:
        letters = re.findall(r"\b[a-z]\b", OPENING.findall(panel["text"].strip())[0].lower())
        if letters[0] > expected:
            return False
        expected = max(expected, chr(ord(max(letters)) + 1))
    return True


def score(
    name: str, all_figures: list[list[Row]], *, bold: bool = True, errors: bool = False
) -> None:
    counts, seconds = Counter[str](), 0.0
    for panels in all_figures:
        text, markup, wanted = joined(panels)
        began = time.process_time()
        found = {panel.start for panel in find_panels(text, markup if bold else ())}
        seconds += time.process_time() - began
        counts.update(right=len(found & wanted), found=len(found), wanted=len(wanted))
        for start in sorted(found ^ wanted) if errors else ():
            kind = "missed" if start in wanted else "extra "
            print(kind, f"{text[max(0, start - 45) : start]}▶{text[start : start + 60]}")
    precision, recall = counts["right"] / counts["found"], counts["right"] / counts["wanted"]
    print(
        f"{name}: {len(all_figures):,} figures, {counts['wanted']:,} starts, "
        f"P {precision:.3f} R {recall:.3f} F1 {2 * precision * recall / (precision + recall):.3f}, "
        f"{1000 * seconds / len(all_figures):.2f} ms a figure"
    )


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("corpus", type=Path)
    parser.add_argument("--errors", action="store_true")
    arguments = parser.parse_args()
    raw = figures(arguments.corpus)
    everything = list(map(once_each, raw))
    lettered = [f for f in everything if all(LETTERED.match(p["text"].strip()) for p in f)]
    whole = list(filter(is_whole, lettered))
    score("Every panel has its letter, and none is skipped", whole, errors=arguments.errors)
    score("The same without markup", whole, bold=False)
    score("Also those that skip a letter", lettered)
    score("Also those that lost letters", everything)
    score("Also the copied panels", raw)
