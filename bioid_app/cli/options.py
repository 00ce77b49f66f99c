"""Arguments that several commands share."""

from pathlib import Path
from typing import Annotated, Literal

import typer

Inputs = Annotated[
    list[str],
    typer.Argument(metavar="INPUT...", help="Files, folders, archives, or - for standard input."),
]
Gold = Annotated[str, typer.Argument(metavar="GOLD", help="An annotated file, folder or archive.")]
Output = Annotated[
    Path | None, typer.Option("-o", "--output", help="Write here, not to standard output.")
]
Format = Annotated[
    str,
    typer.Option(
        "--to",
        help="jsonl, tsv, csv, xlsx, bioc, bioc-json, pubtator, conll, iob, genes, genes-xlsx, "
        "europepmc or alliance.",
    ),
]
Offsets = Annotated[
    Literal["bytes", "characters"],
    typer.Option(help="What BioC's offsets count. TeamTat needs characters."),
]
Provider = Annotated[
    str,
    typer.Option(
        metavar="NAME|NUMBER",
        help="Your name at Europe PMC, or your source at the Alliance.",
    ),
]
Model = Annotated[
    Path | None, typer.Option(metavar="DIR", help="A model folder to use, not the active version.")
]
ClassesFile = Annotated[
    Path | None,
    typer.Option("--classes", help="A JSON list of lists of identifiers that count as the same."),
]
AsJson = Annotated[bool, typer.Option("--json", help="Print JSON.")]
Project = Annotated[str | None, typer.Option(help='The project\'s name; "Default" if not given.')]
