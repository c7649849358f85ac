"""What a request tells and asks, worked out once for its turn."""

from runtime.messages import TurnRequest
from runtime.understand.acts import Utterance, as_question, split_turn


def understand(request: TurnRequest) -> Utterance:
    return as_question(request.text) if request.ask else split_turn(request.text)
