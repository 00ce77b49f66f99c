"""Commands that read and write captions."""

from collections.abc import Iterator
from contextlib import ExitStack
from dataclasses import replace
from functools import cache
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from bioid_app.cli.console import load_pipeline, output, progress_bar, say
from bioid_app.cli.options import Format, Inputs, Model, Offsets, Output, Project, Provider
from bioid_core.support.errors import InputError

if TYPE_CHECKING:
    from bioid_core.batch.work import Annotated as AnnotatedArticle

commands = typer.Typer()

_REPORT_EVERY = 2000


class _Failures:
    """A failed file is reported, the others go on, and the command then exits with 2."""

    def __init__(self) -> None:
        self.any = False

    def __call__(self, error: InputError) -> None:
        self.any = True
        say(f"bioid: {error}")

    def exit(self) -> None:
        if self.any:
            raise typer.Exit(2)


@commands.command()
def annotate(
    inputs: Inputs,
    out: Output = None,
    to: Format = "jsonl",
    organism: Annotated[
        str | None, typer.Option(metavar="NAME|TAXID", help="State it; otherwise it is inferred.")
    ] = None,
    keep_spans: Annotated[
        bool, typer.Option("--keep-spans", help="Link the input's own gene and protein spans.")
    ] = False,
    model: Model = None,
    workers: Annotated[
        int | None, typer.Option(min=1, max=61, help="Use so many processes. With -o it resumes.")
    ] = None,
    scheduler: Annotated[
        str | None, typer.Option(metavar="ADDRESS", help="Use this Dask cluster. It resumes too.")
    ] = None,
    offsets: Offsets = "bytes",
    provider: Provider = "",
) -> None:
    """Find and link the genes and proteins in captions. Nothing is stored."""
    from itertools import chain

    from bioid_core import formats
    from bioid_core.batch import running, work
    from bioid_core.formats.writers.options import Options
    from bioid_core.formats.writers.writing import find_format, write_annotated
    from bioid_core.kb import open_knowledge_base

    find_format(to)
    if workers and scheduler:
        raise InputError("Give --workers or --scheduler, not both.")
    failures = _Failures()
    portions = work.portions(formats.read_articles(inputs, failed=failures, report=say))
    # Bad input should be refused before the models are loaded, and leave no output behind.
    if (first := next(portions, None)) is None:
        return failures.exit()
    portions = chain([first], portions)
    with progress_bar() as progress:
        kb = open_knowledge_base(progress=progress)
    if organism is not None and kb.coverage(tax_id := kb.organisms.tax_id(organism)) == "absent":
        say(f"The knowledge base has none of its genes. Fetch them: bioid kb update {tax_id}")
    is_file = out and str(out) != "-" and (out.is_file() or not out.exists())
    parts = Path(f"{out}.parts") if is_file and (workers or scheduler) else None
    with ExitStack() as stack:
        if scheduler or workers:
            pool = (
                running.cluster_workers(scheduler)
                if scheduler
                else running.local_workers(workers or 1)
            )
            options = work.Options(
                model=str(model.resolve()) if model else None,
                made_with=work.identity(model, kb),
                organism=organism,
                keep_spans=keep_spans,
            )
            annotated = running.annotate_with(
                stack.enter_context(pool), portions, options, parts=parts
            )
        else:
            pipeline = load_pipeline(model)
            annotated = chain.from_iterable(
                work.annotate(pipeline, each, organism, keep_spans) for each in portions
            )
        with output(out) as file:
            writing = Options(offsets=offsets, provider=provider, kb=kb, report=say)
            write_annotated(_counted(annotated), to, file, writing)
    if parts:
        running.discard(parts)
    return failures.exit()


def _counted(annotated: Iterator["AnnotatedArticle"]) -> Iterator["AnnotatedArticle"]:
    """The input is streamed, so its length is not known and there can be no bar."""
    done = 0
    for article, captions in annotated:
        yield article, captions
        done += len(captions)
        if done % _REPORT_EVERY < len(captions):
            say(f"Annotated {done:,} captions")


@commands.command("import")
def import_(
    inputs: Annotated[
        list[str],
        typer.Argument(
            metavar="INPUT...", help="Files, folders, archives, -, PMCIDs, PMIDs or DOIs."
        ),
    ],
    project: Project = None,
    as_decisions: Annotated[
        str | None,
        typer.Option(metavar="CURATOR", help="Take the annotations as this curator's decisions."),
    ] = None,
    supplement_of: Annotated[
        str | None,
        typer.Option(metavar="ARTICLE", help="Add the files to the article of this name or ID."),
    ] = None,
    suggest: Annotated[
        bool, typer.Option(help="Run the models now; otherwise the app does it later.")
    ] = True,
) -> None:
    """Add papers or captions to a project, for review in the app."""
    from bioid_app.importing import awaited
    from bioid_app.importing.adding import Imported, add_articles
    from bioid_app.importing.annotations import with_partial_files_open
    from bioid_app.importing.identity import article_called
    from bioid_app.importing.inputs import read_each
    from bioid_app.suggesting.storing import suggest_stale
    from bioid_core.kb import open_knowledge_base
    from db.store import Store

    failures, total, pipeline = _Failures(), Imported(), cache(load_pipeline)
    files = read_each(inputs, failed=failures, report=say, supplements=bool(supplement_of))
    if as_decisions is not None:
        files = iter(with_partial_files_open(list(files), pipeline))
    with ExitStack() as stack:
        progress, store = stack.enter_context(progress_bar()), None
        for copies in filter(None, files):
            if store is None:
                store, kb = stack.enter_context(Store()), open_knowledge_base(progress=progress)
            if supplement_of:
                joins = article_called(store, project, supplement_of)
                copies = [replace(each, joins=joins, is_supplement=True) for each in copies]
            add_articles(store, kb, project, copies, as_decisions=as_decisions, result=total)
        if store:
            say(total.summary(every_note=True))
            if suggest:
                suggest_stale(store, pipeline(), project_id=total.project_id, progress=progress)
            awaited.bring_images(store)  # Last, as Europe PMC may take a minute for each.
            for message in awaited.failures(store, total.project_id)[0]:
                say(message)
    failures.exit()


@commands.command()
def export(
    project: Project = None,
    out: Output = None,
    to: Format = "jsonl",
    suggestions: Annotated[
        bool, typer.Option("--suggestions", help="Add the undecided suggestions, marked as such.")
    ] = False,
    complete: Annotated[
        bool, typer.Option("--complete", help="Only the captions marked complete.")
    ] = False,
    curator: Annotated[str | None, typer.Option(help="Only this curator's decisions.")] = None,
    offsets: Offsets = "bytes",
    provider: Provider = "",
) -> None:
    """Write a project's captions with their decisions."""
    from bioid_app.exporting.files import Selection, write_export
    from bioid_app.review.proposing import desk_suggestions
    from bioid_core.formats.writers.options import Options
    from bioid_core.formats.writers.writing import find_format
    from db.queries.team.projects import find_curator, find_project
    from db.store import Store

    find_format(to)
    with Store() as store:
        with store.reading() as db:
            project_id = find_project(db, project).id
            layer = None if curator is None else find_curator(db, curator)
        selection = Selection(
            project_id=project_id,
            layer=layer,
            suggestions=suggestions,
            ranking=desk_suggestions,
            only_complete=complete,
        )
        options = Options(offsets=offsets, provider=provider, report=say)
        with output(out) as file:
            write_export(store, selection, to, file, options)
