"""Builds and reads the requests and replies of each dialect, so that one test can run over all of them."""

# ruff: noqa: F401 (the tests import these names from here)

from collections.abc import Callable, Sequence

from ..mock import Received, Reply
from .base import API_KEY, MODEL, Assistant, Call, Dialect, Part, Request, Result, Turn, User, event, events, streamed
from .chat import Chat
from .gemini import Gemini
from .messages import Messages
from .responses import Responses

CHAT, RESPONSES, ANTHROPIC, GEMINI = DIALECTS = Chat(), Responses(), Messages(), Gemini()

_PATH_ENDS = {"/chat/completions": CHAT, "/responses": RESPONSES, "/messages": ANTHROPIC, "enerateContent": GEMINI}


def says(speech: str | Callable[[Received], str | Part | Sequence[Part]]) -> Callable[[Received], Reply]:
    """An answer for the mock, in the request's dialect and streamed if it asks for that. Other routes get `{}`."""

    def answer(request: Received) -> Reply:
        path = request.path.partition("?")[0]
        dialect = next((dialect for end, dialect in _PATH_ENDS.items() if path.endswith(end)), None)
        if dialect is None:
            return Reply()
        said = speech if isinstance(speech, str) else speech(request)
        parts = [Assistant(said)] if isinstance(said, str) else [said] if isinstance(said, Part) else said
        return dialect.reply(parts, dialect.is_stream(request))

    return answer
