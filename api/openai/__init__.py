"""The OpenAI chat protocol, so that existing clients gain memory without a change of code."""

from api.openai.routes import router

__all__ = ["router"]
