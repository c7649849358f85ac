"""Uploading a file into a space."""

import asyncio
import json
from collections.abc import AsyncIterator
from typing import Annotated, Any

from fastapi import APIRouter, Form, Query, UploadFile
from fastapi.responses import StreamingResponse

from api.http.access import WriteSpace
from api.http.errors import error_body
from api.http.limits import BoundedText
from api.http.schemas import IdempotencyKey, ResponseBody
from api.http.services import ServicesDep
from api.importers import read_file
from api.importers.links import check_base_url
from api.importers.reading import DateOrder, Options
from api.importers.storing import Tally, plan, store, total
from vault.errors import FieldwalkError, InvalidInputError

router = APIRouter(prefix="/v1/spaces/{space}", tags=["memories"])

_MAX_PATH_CHARS = 1024
_NDJSON = "application/x-ndjson"


class ImportOut(ResponseBody):
    added: int
    unchanged: int
    removed: int
    files: list[Tally]
    """The file, or each file of a zip."""


@router.post("/imports", response_model=ImportOut, responses={200: {"content": {_NDJSON: {}}}})
async def import_file(
    space: WriteSpace,
    services: ServicesDep,
    file: list[UploadFile],
    name: Annotated[str | None, Form(description="The file's name, if not the one it is sent under.")] = None,
    source: Annotated[BoundedText | None, Form(description="Tells apart documents of one name.")] = None,
    base_url: Annotated[
        BoundedText | None, Form(description="Where the file is published, for links.")
    ] = None,
    path: Annotated[str | None, Form(description="Its place under `base_url`; by default its name.")] = None,
    date_order: Annotated[DateOrder | None, Form(description="How a WhatsApp export writes dates.")] = None,
    dry_run: Annotated[bool, Query(description="Reply as usual, and store nothing.")] = False,
    progress: Annotated[bool, Query(description="Send lines of `{done, total}` before the reply.")] = False,
    key: IdempotencyKey = None,
) -> ImportOut | StreamingResponse:
    """Import a document, a table, a chat export, a zip of those, or what `fieldwalk export` wrote.

    Importing again adds nothing. A changed document replaces the one with the same `source`, which
    defaults to its name. A broken file stores nothing. With `progress` the reply is JSON Lines, of which the
    last is the result or an error.
    """
    if len(file) > 1:
        raise InvalidInputError("send one file a request, or a zip of several", param="file")
    name = name or file[0].filename
    if not name or len(name) > _MAX_PATH_CHARS:
        raise InvalidInputError(f"the file needs a name of 1 to {_MAX_PATH_CHARS} characters", param="name")
    if len(path or "") > _MAX_PATH_CHARS:
        raise InvalidInputError(f"path is longer than {_MAX_PATH_CHARS} characters", param="path")
    check_base_url(base_url, "base_url")
    data, steps, loop = (
        await file[0].read(),
        asyncio.Queue[dict[str, int] | None](),
        asyncio.get_running_loop(),
    )

    def job() -> ImportOut:
        parcels, done = read_file(data, name, services.config, Options(path, base_url, date_order)), 0
        if dry_run:
            return _summary(plan(services.journal.log, space, parcels, source or name))
        size = sum(parcel.size for parcel in parcels)

        def advance(count: int) -> None:
            nonlocal done
            done += count
            loop.call_soon_threadsafe(steps.put_nowait, {"done": done, "total": size})

        advance(0)
        return _summary(store(services.journal, space, parcels, source or name, advance, key))

    if not progress:
        return await services.run(space, job)
    running = asyncio.ensure_future(services.run(space, job))
    running.add_done_callback(lambda _: steps.put_nowait(None))
    # The status waits for the first step, so that a broken file or a full queue is an ordinary error.
    if (first := await steps.get()) is None:
        return await running
    return StreamingResponse(_lines(first, steps, running), media_type=_NDJSON)


async def _lines(
    step: dict[str, int] | None,
    steps: asyncio.Queue[dict[str, int] | None],
    running: asyncio.Future[ImportOut],
) -> AsyncIterator[str]:
    while step is not None:
        yield json.dumps(step) + "\n"
        step = await steps.get()
    try:
        last: dict[str, Any] = (await running).model_dump()
    except FieldwalkError as error:
        last = error_body(error)
    yield json.dumps(last) + "\n"


def _summary(files: list[Tally]) -> ImportOut:
    whole = total(files, "")
    return ImportOut(added=whole.added, unchanged=whole.unchanged, removed=whole.removed, files=files)
