"""What a client reads: the reply with its sources in `content`, since many clients drop other fields."""

from collections.abc import AsyncGenerator, Sequence
from contextlib import aclosing

from api.openai import jobs
from api.openai.formats import in_form, own_reply
from fieldwalk.values import Citation
from runtime.reply.llm.calls import Call
from runtime.reply.llm.deltas import Delta, UpstreamError
from runtime.reply.llm.prefill import unlabelled
from runtime.reply.llm.realizer import VoicedTurn
from runtime.reply.llm.rejections import RejectedError
from runtime.reply.llm.upstream import Upstream
from runtime.retrieve.origin import headings

SOURCES = "\n\nSources:\n"
FALLBACK = "\n\n(The language model was unavailable, so this is Fieldwalk's own extractive reply.)"
QUOTE_CHARS = 300

Events = AsyncGenerator[Delta | VoicedTurn]


async def with_sources(events: Events, call: Call, *, listing: bool) -> Events:
    """A voiced turn, completed: the extractive reply where the LLM gave none, then the sources."""
    spoke = calls_tool = False
    async with aclosing(events):
        async for event in events:
            if isinstance(event, Delta):
                spoke, calls_tool = spoke or bool(event.content), calls_tool or event.calls_tool
                yield in_form(event, call)
                continue
            refused = event.result.outcome == "refused"
            if event.realizer != "llm" or refused:
                text = ("\n\n" if spoke else "") + _extractive(event, listing)
                yield own_reply(text, call, refused=refused)
            elif listing and not (calls_tool or call.wants_json or call.wants_call):
                yield Delta(_sources(event.result.citations))
            yield event


async def job_reply(upstream: Upstream | None, call: Call) -> Events:
    """A client's own job goes to the LLM untouched. It reads no memory and leaves no trace."""
    spoke = False
    if upstream:
        try:
            async with aclosing(
                upstream.complete({**call.parameters, "messages": call.conversation})
            ) as deltas:
                async for delta in deltas:
                    spoke = spoke or bool(delta.content)
                    yield delta
            return
        except UpstreamError as error:
            if spoke or isinstance(error, RejectedError):
                raise
    yield Delta(jobs.reply_without_llm(call.conversation))


def without_additions(content: str) -> str:
    """An earlier reply as the LLM gave it. Shown lists of sources, it would start inventing its own."""
    return unlabelled(content.partition(SOURCES)[0].removesuffix(FALLBACK))


def _extractive(reply: VoicedTurn, listing: bool) -> str:
    result = reply.result
    unquoted = [each for each in result.citations if listing and not _shown(each, result.surface)]
    return result.surface + (FALLBACK if reply.realizer == "fallback" else "") + _sources(unquoted)


def _shown(citation: Citation, surface: str) -> bool:
    return citation.quote in surface and (citation.url or "") in surface


def _sources(citations: Sequence[Citation]) -> str:
    lines = [f"{number}. {_source(citation)}" for number, citation in enumerate(citations, 1)]
    return SOURCES + "\n".join(lines) if lines else ""


def _source(citation: Citation) -> str:
    quote = " ".join(citation.quote.splitlines())
    if len(quote) > QUOTE_CHARS:
        quote = quote[:QUOTE_CHARS].rsplit(" ", 1)[0] + " …"
    day = citation.day or citation.at
    name = citation.speaker or " ".join(headings(citation).split()) or citation.ref
    origin = filter(None, (name, f"{day.day} {day:%B %Y}", citation.url and f"<{citation.url}>"))
    return f"“{quote}” ({', '.join(origin)})"
