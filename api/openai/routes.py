"""`/v1/chat/completions` and `/v1/models`."""

from collections.abc import Sequence
from dataclasses import replace
from typing import Any

from fastapi import APIRouter, Request, Response
from fastapi.responses import JSONResponse

from api.http.access import Caller, CallerDep
from api.http.disconnect import EventStream, while_connected
from api.http.services import Services, ServicesDep
from api.openai import history, jobs, wrappers
from api.openai.addressing import header, name_in, space_of
from api.openai.completions import Completion
from api.openai.content import Events, job_reply, with_sources, without_additions
from api.openai.said import chained
from api.openai.schemas import ChatMessageIn, CompletionIn, CompletionOut, ModelList, ModelOut
from runtime.reply.llm.calls import Call
from runtime.reply.llm.prompt import ChatMessage, stand_in, text_of
from runtime.reply.llm.rejections import RejectedError
from runtime.understand.request import TurnRequest
from vault.errors import InvalidInputError, NotFoundError

REMEMBERS = {"fieldwalk": True, "fieldwalk-readonly": False}
TASK_HEADER = "X-Fieldwalk-Task"
ALSO_READ_HEADER = "X-Fieldwalk-Also-Read"
NO_TEXT = "?"  # stands for a message that is only a picture or a file: a question that no memory can answer

router = APIRouter(prefix="/v1", tags=["openai"])


@router.get("/models")
async def list_models() -> ModelList:
    return ModelList(data=[ModelOut(id=name) for name in REMEMBERS])


@router.get("/models/{model}")
async def get_model(model: str) -> ModelOut:
    _remembers(model)
    return ModelOut(id=model)


@router.post(
    "/chat/completions", response_model=CompletionOut, responses={200: {"content": {"text/event-stream": {}}}}
)
async def chat_completions(
    body: CompletionIn, http: Request, caller: CallerDep, services: ServicesDep
) -> Response:
    """Take the last user message as a turn, in the space named by `user`."""
    space = space_of(body, http, services)
    caller.require(space, param="user")
    caller.require(space, write=_remembers(body.model), param="model")
    call = Call([_outgoing(message) for message in body.messages], body.upstream_parameters())
    if header(http, TASK_HEADER) not in ("", "{{TASK}}") or jobs.is_job(call.conversation):
        events = job_reply(services.realizer.upstream, call)
    else:
        events = await _turn(space, _remembers(body.model), call, http, caller, services)
    question = text_of(call.conversation[-1])
    completion = Completion(events, model=body.model, space=space, question=question)
    try:
        if body.stream:
            return EventStream(await while_connected(http.receive, completion.stream(usage=body.wants_usage)))
        return JSONResponse(await while_connected(http.receive, completion.whole()))
    except RejectedError as rejected:
        raise rejected.mistake from None


async def _turn(
    space: str, remember: bool, call: Call, http: Request, caller: Caller, services: Services
) -> Events:
    also_read = tuple(filter(None, (name.strip() for name in header(http, ALSO_READ_HEADER).split(","))))
    services.limits.items(len(also_read), ALSO_READ_HEADER)
    for other in also_read:
        caller.require(services.limits.name(other, ALSO_READ_HEADER), param=ALSO_READ_HEADER)
    session = name_in(http, services.config.openai_session_header, services)
    request = TurnRequest("", space, session, remember=remember, also_read=also_read, ask=not remember)
    taken = await services.run(space, _take, request, call, services)
    if taken.result.turn_id:
        services.metrics.observe_turn(taken.result)
    after_tool = call.conversation[-1]["role"] in ("tool", "function")
    keep_reply = remember and not taken.private and (after_tool or not taken.repeated)
    events = services.realizer.voice(taken.result, call, space=space, remember=keep_reply)
    return with_sources(events, call, listing=services.config.openai_list_sources)


def _take(request: TurnRequest, call: Call, services: Services) -> history.Taken:
    """Runs on a worker thread, since a long history takes a while to hash."""
    said = chained(_user_messages(call.conversation, services), request.session)
    digest = stand_in(call.conversation, [each.text for each in said]) if services.realizer.upstream else ()
    request = replace(request, text=said[-1].text, speaker=said[-1].speaker, history=digest)
    return history.take_last(services.runtime, request, said)


def _user_messages(conversation: Sequence[ChatMessage], services: Services) -> list[tuple[str, str | None]]:
    found: list[tuple[str, str | None]] = []
    for index, message in enumerate(conversation):
        if message["role"] != "user":
            continue
        sent = services.limits.label(text_of(message), f"messages[{index}].content")
        has_media = isinstance(parts := message.get("content"), list) and any(
            p["type"] != "text" for p in parts
        )
        if not sent.strip() and index == len(conversation) - 1 and not has_media:
            raise InvalidInputError(
                "the last message is empty", param=f"messages[{index}].content", code="empty_text"
            )
        if not wrappers.is_inserted(text := wrappers.typed(sent)):
            found.append(
                (text if text.strip() and not jobs.reads_as_job(text) else NO_TEXT, message.get("name"))
            )
    if not any(message["role"] == "user" for message in conversation):
        raise InvalidInputError("messages: there is no message with the role `user`", param="messages")
    return found or [(NO_TEXT, None)]


def _outgoing(message: ChatMessageIn) -> dict[str, Any]:
    """The message as the upstream is to get it. Few upstreams know the role `developer`."""
    fields = message.model_dump(exclude_unset=True)
    if message.role == "developer":
        fields["role"] = "system"
    if message.role == "assistant" and isinstance(message.content, str):
        fields["content"] = without_additions(message.content)
    return fields


def _remembers(model: str) -> bool:
    if model not in REMEMBERS:
        message = f"there is no model {model[:128]!r}; use {' or '.join(REMEMBERS)}"
        raise NotFoundError(message, param="model", code="model_not_found")
    return REMEMBERS[model]
