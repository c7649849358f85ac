"""The LLM realizer. A turn builds the prompt; `realizer.py` sends it once the turn is logged."""

from runtime.reply.llm.prompt import build_prompt, may_call

__all__ = ["build_prompt", "may_call"]
