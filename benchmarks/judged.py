"""One OpenAI-compatible LLM answers from a briefing, and another judges that against the label."""

import os
from argparse import ArgumentParser, Namespace

from openai import OpenAI

ANSWER = (
    "{briefing}\n\nAnswer from the memories above, briefly. If they do not say, say so.\nQuestion: {question}"
)
JUDGE = (
    "Question: {question}\nCorrect answer: {label}\nResponse: {response}\n\n"
    "Does the response give the correct answer? Reply with yes or no."
)


def add_llm_options(parser: ArgumentParser) -> None:
    parser.add_argument("--llm-url", help="base URL of the LLM that answers; its key is in LLM_API_KEY")
    parser.add_argument("--llm-model", default="default")
    parser.add_argument("--judge-url", help="default: --llm-url; its key is in JUDGE_API_KEY")
    parser.add_argument("--judge-model", help="default: --llm-model")
    parser.add_argument("--show-answers", action="store_true", help="print each answer and its verdict")


class Judged:
    def __init__(self, args: Namespace) -> None:
        key = os.environ.get("LLM_API_KEY", "unused")
        judge_key = os.environ.get("JUDGE_API_KEY", "unused" if args.judge_url else key)
        self._answerer = OpenAI(base_url=args.llm_url, api_key=key), args.llm_model
        self._judge = (
            OpenAI(base_url=args.judge_url or args.llm_url, api_key=judge_key),
            args.judge_model or args.llm_model,
        )
        self._show = args.show_answers

    def is_right(self, briefing: str, question: str, label: str) -> bool:
        response = _ask(*self._answerer, ANSWER.format(briefing=briefing, question=question))
        verdict = _ask(*self._judge, JUDGE.format(question=question, label=label, response=response))
        if self._show:
            print(f"{question}\n  label: {label}\n  answer: {response!r}\n  verdict: {verdict!r}")
        return verdict.strip(" \n*").lower().startswith("yes")


def _ask(client: OpenAI, model: str, prompt: str) -> str:
    reply = client.chat.completions.create(
        model=model, messages=[{"role": "user", "content": prompt}], temperature=0
    )
    return reply.choices[0].message.content or ""
