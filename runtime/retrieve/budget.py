"""The range of a briefing's budget."""

from vault.errors import InvalidInputError

FEWEST_TOKENS, DEFAULT_TOKENS, MOST_TOKENS = 64, 2000, 32_000


def check_budget(max_tokens: int) -> int:
    if not isinstance(max_tokens, int) or not FEWEST_TOKENS <= max_tokens <= MOST_TOKENS:
        message = f"max_tokens must be a whole number from {FEWEST_TOKENS} to {MOST_TOKENS}"
        raise InvalidInputError(message, param="max_tokens")
    return max_tokens
