"""Rephrases through a server that speaks OpenAI's chat API, such as Ollama."""

import ipaddress
import json
import re
import urllib.error
import urllib.request
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from http.client import HTTPException
from urllib.parse import urlsplit

from seamline.dart import rephrasing
from seamline.errors import SeamlineError
from seamline.text.document import count_words

_SILENT_SECONDS = 300
_MOST_BYTES = 1_000_000
_TEMPERATURE = 0.7
_TOKENS_A_WORD = 3
# Ollama forwards these to its own servers, although it is asked on this computer.
_CLOUD_MODEL = re.compile(r"[-:]cloud(:|\s*$)", re.IGNORECASE)


@dataclass(frozen=True)
class Server:
    url: str
    """What comes before /chat/completions."""
    model: str
    may_leave: bool = False
    """Whether the user has agreed that text goes to another computer."""

    def require_usable(self) -> None:
        try:
            parts = urlsplit(self.url)
            if parts.scheme not in ("http", "https") or not parts.hostname or parts.port == 0:
                raise ValueError("it should be like http://127.0.0.1:11434/v1")
            if parts.username is not None or parts.query or parts.fragment:
                raise ValueError("it can hold no password, query or fragment")
        except ValueError as error:
            message = f"{self.url} is not a server's address: {error}."
            raise SeamlineError("bad_settings", message) from error
        if self.text_leaves and not self.may_leave:
            cause = (
                f"{self.model} runs in Ollama's cloud and not on this computer"
                if self.is_local
                else f"{parts.hostname} is not this computer's loopback address"
            )
            raise SeamlineError(
                "bad_settings",
                f"{cause}, so checked text would leave it. To agree to that, run "
                "`seamline deep rephraser` with --text-may-leave.",
            )

    @property
    def text_leaves(self) -> bool:
        return not self.is_local or bool(_CLOUD_MODEL.search(self.model))

    @property
    def is_local(self) -> bool:
        host = urlsplit(self.url).hostname or ""
        try:
            return ipaddress.ip_address(host).is_loopback
        except ValueError:
            return host == "localhost"


class _NoRedirects(urllib.request.HTTPRedirectHandler):
    """The text goes only to the address that the user named."""

    def redirect_request(self, *_: object) -> None:
        return None


class ServerRephraser:
    def __init__(self, server: Server) -> None:
        server.require_usable()
        self.name, self._server = f"{server.model} on a server", server
        # Bypass proxies for a local server, or the text would leave this computer.
        proxies = urllib.request.ProxyHandler({} if server.is_local else None)
        self._opener = urllib.request.build_opener(proxies, _NoRedirects)
        # Without this, a reasoning model spends all of max_tokens before it replies.
        self._options = {"reasoning_effort": "none"}

    def replies(self, texts: Sequence[str], attempt: int) -> Iterator[tuple[int, str]]:
        return ((place, self._reply(text, attempt)) for place, text in enumerate(texts))

    def _reply(self, text: str, seed: int) -> str:
        asked = {
            "model": self._server.model,
            "messages": [{"role": "user", "content": rephrasing.prompt(text)}],
            "max_tokens": _TOKENS_A_WORD * count_words(text) + 20,
            "temperature": _TEMPERATURE,
            "seed": seed,
            "stream": False,
            **self._options,
        }
        url = f"{self._server.url.rstrip('/')}/chat/completions"
        headers = {"Content-Type": "application/json"}
        request = urllib.request.Request(url, json.dumps(asked).encode(), headers)
        try:
            with self._opener.open(request, timeout=_SILENT_SECONDS) as response:
                message = json.loads(response.read(_MOST_BYTES))["choices"][0]["message"]
            if isinstance(reply := message.get("content") or "", str):
                return reply
            cause = "its reply is not text"
        except urllib.error.HTTPError as error:
            if self._options and error.code in (400, 422):
                # Some servers refuse an option or a value that they do not know.
                self._options = {}
                return self._reply(text, seed)
            # The body is left out, since it may quote the text.
            cause = f"it answered {error.code} {error.reason}"
        except (OSError, HTTPException) as error:
            cause = f"the connection failed ({getattr(error, 'reason', error)})"
        except (ValueError, LookupError, TypeError, AttributeError):
            cause = "its answer is not a chat completion"
        problem = f"{url} did not rephrase with {self._server.model}: {cause}."
        raise SeamlineError("model_unavailable", problem)
