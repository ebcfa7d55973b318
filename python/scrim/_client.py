"""The methods, asked of a running `scrim serve`."""

import json
from contextlib import closing
from dataclasses import asdict
from http import HTTPStatus
from http.client import HTTPConnection, HTTPException, HTTPSConnection
from typing import Any
from urllib.parse import SplitResult, urlsplit

from ._errors import InputError, ServerError
from ._methods import Masking, Methods
from ._own import find_own_gateway
from ._types import Decision, Finding, Result

_CONNECTIONS = {"http": HTTPConnection, "https": HTTPSConnection}
_CALLERS_FAULTS = {HTTPStatus.BAD_REQUEST, HTTPStatus.REQUEST_ENTITY_TOO_LARGE}


def _split_root(url: str) -> SplitResult:
    try:
        root = urlsplit(url)
        is_root = root.scheme in _CONNECTIONS and root.hostname and root.port != 0
        if is_root and not ("@" in root.netloc or root.query or root.fragment):
            return root
    except ValueError:
        pass
    raise InputError("url must be a server's root, such as http://127.0.0.1:8002")


def _as_header(token: str) -> str:
    # http.client would quote a bad one in its error.
    token = token.strip()
    if not (token.isascii() and token.isalnum()):
        raise InputError("the token must be the hexadecimal digits of the server's file `token`")
    return token


def _as_finding(found: dict[str, Any]) -> Finding:
    places = (found["char_start"], found["char_end"], found["start"], found["end"])
    return Finding(found["category"], found["kind"], *places, found["score"], found["source"])


class Client(Methods):
    """A client of the server at `url`, which sees each text in clear. It uses no proxy and follows no redirect.

    Without `token`, it sends the user's own, and only to a gateway that the user runs. `timeout` is in seconds of
    silence.
    """

    def __init__(self, url: str = "http://127.0.0.1:8002", *, token: str | None = None, timeout: float = 600) -> None:
        self._root = _split_root(url)
        self._token = token if token is None else _as_header(token)
        self._timeout = timeout

    def _exchange(self, route: str, body: bytes) -> tuple[int, bytes]:
        root = self._root
        own = None if self._token else find_own_gateway(root)
        address, token = own or (root.netloc, self._token)
        headers = {"Content-Type": "application/json"} | ({"X-Scrim-Token": _as_header(token)} if token else {})
        try:
            with closing(_CONNECTIONS[root.scheme](address, timeout=self._timeout)) as connection:
                connection.request("POST", f"{root.path.rstrip('/')}/v1/{route}", body, headers)
                response = connection.getresponse()
                return response.status, response.read()
        except (OSError, HTTPException) as cause:
            raise ServerError(f"no answer from {root.geturl()} ({cause}); is `scrim serve` running there?") from cause

    def _post(self, route: str, wanted: set[str], **fields: str) -> dict[str, Any]:
        status, body = self._exchange(route, json.dumps(fields, ensure_ascii=False).encode())
        try:
            answer: dict[str, Any] = json.loads(body)
            if status == HTTPStatus.OK:
                return {name: answer[name] for name in wanted}
            message = answer["error"]["message"]
        except (ValueError, LookupError, TypeError):
            raise ServerError(f"{self._root.geturl()} answered {status}, and not as Scrim does", status) from None
        raise InputError(message) if status in _CALLERS_FAULTS else ServerError(message, status)

    def _scan(self, text: str) -> Result:
        answer = self._post("scan", {"findings", "sensitivity", "action"}, text=text)
        return Result(tuple(map(_as_finding, answer["findings"])), answer["sensitivity"], answer["action"])

    def _mask(self, text: str, how: Masking) -> str:
        masked: str = self._post("mask", {"text"}, text=text, **asdict(how))["text"]
        return masked

    def _gate(self, text: str, how: Masking) -> Decision:
        return Decision(**self._post("gate", {"action", "reason", "kind", "text"}, text=text, **asdict(how)))

    def _restore(self, text: str, vault: str) -> tuple[str, list[str]]:
        answer = self._post("restore", {"text", "unknown"}, text=text, vault=vault)
        return answer["text"], answer["unknown"]
