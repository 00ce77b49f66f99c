"""The API's operations. Each calls what the pages and the commands call."""

import string
from collections.abc import Iterator
from dataclasses import asdict
from functools import partial
from tempfile import SpooledTemporaryFile
from typing import IO, Annotated, Any, BinaryIO, cast
from urllib.parse import quote

from fastapi import APIRouter, Depends, HTTPException, Path, Query, Request, Response
from fastapi.responses import StreamingResponse

from bioid_app.api import messages
from bioid_app.api.admission import Caller, GatedRoute, bearer
from bioid_app.api.stored import stored_article
from bioid_app.articles import projects
from bioid_app.articles.resources import current_knowledge_base, current_pipeline, current_store
from bioid_app.exporting.files import Selection, write_export
from bioid_app.importing.adding import Imported, add_articles, add_captions
from bioid_app.review import recording
from bioid_app.review.proposing import desk_suggestions
from bioid_app.suggesting.background import suggester
from bioid_core import formats
from bioid_core.formats.characters import storable
from bioid_core.formats.writers.options import Offsets, Options
from bioid_core.kb.lookup.search import search
from bioid_core.support.errors import InputError
from bioid_core.text.captions import Caption
from db.queries.decisions.clients import last_applied
from db.store import Store

_MAX_ANNOTATED = 200_000
_LONGEST_HEADER = 3000
_IN_HEADERS = " " + string.punctuation.replace("%", "")
_PROBLEMS = {
    400: "The request is well formed, but cannot be used as given.",
    401: "The token is missing, unknown or revoked.",
    403: "The token's role does not allow this.",
    404: "There is no such project or article.",
    413: "The body is too large.",
    422: "The request does not fit this description.",
    503: "The database is busy or out of reach. Send the same request again.",
}
_BINARY = {"schema": {"type": "string", "format": "binary"}}

router = APIRouter(
    prefix="/v1",
    route_class=GatedRoute,
    dependencies=[Depends(bearer)],
    responses={
        status: {"model": messages.Problem, "description": text}
        for status, text in _PROBLEMS.items()
    },
    generate_unique_id_function=lambda route: route.name,
)

ProjectName = Annotated[
    str | None, Query(max_length=300, description='The only project, or "Default", if not given.')
]


@router.post("/annotate", response_model=messages.Annotations, response_model_exclude_unset=True)
def annotate(request: messages.ToAnnotate) -> dict[str, Any]:
    """Find and link genes and proteins. Nothing is stored, and stored decisions play no part."""
    if sum(len(each.text) for each in request.captions) > _MAX_ANNOTATED:
        raise HTTPException(413, f"Send at most {_MAX_ANNOTATED:,} characters of text at a time.")
    captions = _checked(request.captions)
    pipeline = current_pipeline()
    return {
        "model": pipeline.version,
        "knowledge_base": pipeline.kb.version,
        "captions": [each.to_dict() for each in pipeline.annotate_all(captions)],
    }


@router.get("/entries", response_model=list[messages.FoundEntry])
def search_entries(
    query: Annotated[str, Query(min_length=1, max_length=200, examples=["p62"])],
    organism: Annotated[str, Query(max_length=200, description="A name or taxonomy id.")] = "",
    limit: Annotated[int, Query(ge=1, le=100)] = 10,
) -> list[dict[str, Any]]:
    """Search the knowledge base by name or identifier."""
    kb = current_knowledge_base()
    organisms = [kb.organisms.find(organism).tax_id] if organism else []
    return [
        asdict(entry) | {"key": entry.key, "uniprot": entry.accessions}
        for entry in search(kb, storable(query), organisms=organisms, limit=limit)
    ]


@router.get("/projects", response_model=list[messages.Project])
def list_projects() -> list[projects.Project]:
    return projects.all_projects(current_store())


@router.post("/captions")
def add_given_captions(request: messages.ToAdd) -> messages.Added:
    """Add captions, all or none. Those already there are skipped. Suggestions follow shortly."""
    captions = _checked(request.captions)
    added = add_captions(current_store(), current_knowledge_base(), request.project, captions)
    return _reply(added, request.project, [])


async def _body(request: Request) -> bytes:
    return await request.body()


@router.post(
    "/files",
    openapi_extra={
        "requestBody": {"required": True, "content": {"application/octet-stream": _BINARY}}
    },
)
def add_file(
    content: Annotated[bytes, Depends(_body)],
    name: Annotated[str, Query(min_length=1, max_length=200, examples=["captions.txt"])],
    project: ProjectName = None,
) -> messages.Added:
    """Add the captions of a file or archive that `bioid import` reads, all or none."""
    notes: list[str] = []
    source = formats.Source.of_bytes(storable(name), content)
    found = list(formats.read_articles([source], report=notes.append, images=True))
    added = add_articles(current_store(), current_knowledge_base(), project, found)
    return _reply(added, project, notes)


@router.get("/articles", response_model=list[messages.ArticleSummary])
def list_articles(user: Caller, project: ProjectName = None) -> list[projects.ArticleProgress]:
    store = current_store()
    return projects.article_progress(store, user, _project_id(store, project))


@router.get("/articles/{number}")
def read_article(
    user: Caller, number: Annotated[int, Path(ge=0, lt=2**31)]
) -> messages.ArticleInReview:
    """An article's captions, with their suggestions and the decisions of the token's curator."""
    if (article := stored_article(current_store(), user, number)) is None:
        raise HTTPException(404, f"There is no article number {number}.")
    return article


@router.post(
    "/decisions",
    responses={409: {"model": messages.Receipt, "description": "Some events were refused."}},
)
def record_decisions(
    user: Caller, request: messages.ToRecord, response: Response
) -> messages.Receipt:
    """Apply events in the order of their numbers, each once however often it is sent."""
    numbers = [event.number for event in request.events]
    if 0 in numbers or len(set(numbers)) < len(numbers):
        raise InputError("Number a client's events from 1 upwards, and give no two one number.")
    if any(event.adjudicating for event in request.events):
        user.require_admin("adjudicate")
    store, client = current_store(), f"api:{request.client}"
    with store.reading() as db:
        before = last_applied(db, client, user.id)
    receipt = recording.record(store, current_knowledge_base(), user, client, request.events)
    if receipt.refusals:
        response.status_code = 409
    return messages.Receipt(
        last_number=receipt.last_number,
        repeated=sorted(number for number in numbers if number <= before),
        refused=[messages.Refusal(number=n, detail=text) for n, text in receipt.refusals.items()],
    )


@router.get(
    "/export",
    response_class=Response,
    responses={
        200: {
            "description": "The file. The header BioID-Left-Out says what it lacks, and why.",
            "content": {each.media_type: {} for each in formats.FORMATS.values()},
        }
    },
)
def export(
    user: Caller,
    project: ProjectName = None,
    to: Annotated[str, Query(json_schema_extra={"enum": list(formats.FORMATS)})] = "jsonl",
    suggestions: Annotated[bool, Query(description="Add undecided suggestions, marked.")] = False,
    complete: Annotated[bool, Query(description="Only the captions marked complete.")] = False,
    mine: Annotated[bool, Query(description="Only the decisions of the token's curator.")] = False,
    offsets: Annotated[Offsets, Query(description="What BioC's offsets count.")] = "bytes",
    provider: Annotated[
        str,
        Query(
            max_length=200,
            description="A name at Europe PMC, or a number at the Alliance.",
        ),
    ] = "",
) -> Response:
    """A project's captions with their settled decisions, as `bioid export` writes them.

    In blind articles it holds only the decisions of the token's curator, with the rulings on
    them, unless the token is an admin's who has no more to read there.
    """
    store, notes = current_store(), cast(list[str], [])
    selection = Selection(
        project_id=_project_id(store, project),
        layer=user.id if mine else None,
        viewer=user,
        suggestions=suggestions,
        ranking=desk_suggestions,
        only_complete=complete,
    )
    kb = current_knowledge_base()
    options = Options(offsets=offsets, provider=storable(provider), kb=kb, report=notes.append)
    # Written whole first, so that a failure is a status and never a file that is cut off.
    file = SpooledTemporaryFile(2**24)  # noqa: SIM115
    try:
        write_export(store, selection, to, cast(BinaryIO, file), options)
    except BaseException:
        file.close()
        raise
    headers = {
        "Content-Disposition": f'attachment; filename="export{formats.FORMATS[to].suffix}"',
        "Content-Length": str(file.tell()),
    } | ({"BioID-Left-Out": _header(notes)} if notes else {})
    return StreamingResponse(_chunks(file), 200, headers, formats.FORMATS[to].media_type)


def _header(notes: list[str]) -> str:
    """Names may hold any character, and proxies refuse a long header."""
    return quote(" ".join(notes), safe=_IN_HEADERS)[:_LONGEST_HEADER].strip()


def _chunks(file: IO[bytes]) -> Iterator[bytes]:
    with file:
        file.seek(0)
        yield from iter(partial(file.read, 2**20), b"")


def _checked(given: list[messages.GivenCaption]) -> list[Caption]:
    kb = current_knowledge_base()
    for organism in {each.organism for each in given} - {""}:
        kb.organisms.tax_id(organism)  # Refuses an unknown name, but not one that has no genes yet.
    return messages.as_captions(given)


def _reply(added: Imported, project: str | None, notes: list[str]) -> messages.Added:
    suggester.wake()
    if project and (name := projects.project_named(current_store(), project).name) != project:
        notes.append(f'They went to the project that is now called "{name}".')
    return messages.Added(
        articles=added.article_ids,
        captions=added.captions,
        duplicates=added.duplicates,
        notes=notes + added.warnings(every_note=True),
    )


def _project_id(store: Store, name: str | None) -> int:
    try:
        return projects.project_named(store, name).id
    except InputError as error:
        raise HTTPException(404, str(error)) from error
