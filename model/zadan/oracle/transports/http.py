"""An engine behind HTTP: each request is the body of a POST, on one connection that is kept."""

import re
import socket
from collections.abc import Iterator, Sequence
from contextlib import suppress
from http.client import HTTPConnection, HTTPException, HTTPResponse, HTTPSConnection, InvalidURL
from time import monotonic
from urllib.parse import quote as escape
from urllib.parse import urlsplit

from zadan import limits
from zadan.errors import InputError
from zadan.game.lines import Line
from zadan.oracle.transports import base
from zadan.oracle.transports.base import (
    IsKnown,
    Link,
    LinkError,
    Patience,
    as_answer,
    text_of,
    timed_out,
)
from zadan.text.spelling import quote

_HEADERS = {"Content-Type": "application/json", "Accept": "application/json"}
_MOST_BYTES = 8 * limits.LINE_LENGTH
_LONGEST_WAIT = 10**6  # seconds: a socket takes no endless time-out


class HttpLink(Link):
    """It follows no redirect and uses no proxy, so it talks only to the address that was given."""

    def __init__(self, url: str, patience: Patience) -> None:
        self._url, self._patience = url, patience
        self._connection, self._path = _connection_to(url)
        self._is_new = True

    @property
    def is_new(self) -> bool:
        return self._is_new

    def ask(self, requests: Sequence[str], is_known: IsKnown) -> Iterator[Line]:
        for request in requests:
            seconds = self._patience.timeout + self._is_new * base.SECONDS_TO_WARM_UP
            try:
                response, body = self._post(request.encode(), monotonic() + seconds)
            except TimeoutError:
                self._patience.time_left()
                raise timed_out(seconds) from None
            except (OSError, HTTPException) as error:
                message = (
                    "the server closed the connection, or did not answer in HTTP:"
                    f" {quote(str(error), 200)}. See its log for a crash"
                )
                raise LinkError("crash", message) from None
            self._is_new = False
            yield _answer_in(response, body)

    def close(self) -> None:
        self._connection.close()

    def _post(self, body: bytes, deadline: float) -> tuple[HTTPResponse, bytes]:
        response = None
        if self._connection.sock:
            # A server may drop a connection between two requests, and say nothing.
            with suppress(ConnectionError):
                response = self._send(body, deadline)
        if response is None:
            self._connect(deadline)
            response = self._send(body, deadline)
        with response:
            content = bytearray()
            while chunk := response.read1(2**16):
                self._seconds_until(deadline)
                content += chunk
                if len(content) > _MOST_BYTES:
                    raise LinkError("flood", f"endless output: a body of {len(content):,} bytes")
        return response, bytes(content)

    def _connect(self, deadline: float) -> None:
        self._connection.close()
        self._connection.timeout = self._seconds_until(deadline)
        try:
            self._connection.connect()
        except OSError as error:
            self._patience.time_left()
            is_refused = isinstance(error, ConnectionRefusedError)
            cause = "the connection was refused" if is_refused else error.strerror or error
            if self._is_new:
                advice = "Start the server first, and check the address and the port"
                raise InputError(f"cannot reach {self._url}: {cause}. {advice}") from None
            message = f"the server has gone: {cause}. See its log for a crash"
            raise LinkError("unreachable", message) from None

    def _send(self, body: bytes, deadline: float) -> HTTPResponse:
        channel = self._connection.sock
        channel.settimeout(self._seconds_until(deadline))
        self._connection.request("POST", self._path, body, _HEADERS)
        # Many servers write the head and the body apart, and send the body only once the head has
        # been acknowledged. Left to the system, that takes 40 ms for each answer.
        with suppress(AttributeError, OSError):
            channel.setsockopt(socket.IPPROTO_TCP, socket.TCP_QUICKACK, 1)
        return self._connection.getresponse()

    def _seconds_until(self, deadline: float) -> float:
        seconds = min(deadline - monotonic(), self._patience.time_left(), _LONGEST_WAIT)
        if seconds <= 0:
            raise TimeoutError
        return seconds


def _connection_to(url: str) -> tuple[HTTPConnection, str]:
    try:
        parts = urlsplit(url)
        if not parts.hostname or parts.username is not None:
            raise ValueError("it needs a host, and no user name")
        parts.hostname.encode("idna")
        kind = HTTPSConnection if parts.scheme == "https" else HTTPConnection
        connection = kind(parts.hostname, kind.default_port if parts.port is None else parts.port)
    except (ValueError, InvalidURL) as error:
        advice = "Write it as http://127.0.0.1:8080/"
        raise InputError(f"cannot use the URL {quote(url, 300)}: {error}. {advice}") from None
    path = (parts.path or "/") + (f"?{parts.query}" if parts.query else "")
    return connection, escape(path, safe="%/?:@!$&'()*+,;=", errors="surrogateescape")


def _answer_in(response: HTTPResponse, body: bytes) -> Line:
    """A refusal may come with a status such as 409, so below 500 it is the body that counts."""
    text = text_of(body)
    if response.status < 500 and (answer := as_answer(body)):
        return answer
    is_html = re.match(r"<(!doctype|html|head|body|h1|p\b)", text, re.IGNORECASE)
    words = " ".join((re.sub(r"<[^<>]*>", " ", text[:4_000]) if is_html else text[:4_000]).split())
    content = f"{'an HTML page' if is_html else 'the body'} {quote(words, 300)}"
    said = (
        f"the server answered HTTP {response.status} {response.reason},"
        f" with {content if text else 'an empty body'}"
    )
    if response.status >= 500:
        raise LinkError("crash", f"{said}. See its log for the cause")
    if place := response.getheader("Location"):
        advice = f"It points to {quote(place, 200)}, and no redirect is followed"
    elif is_html or response.status >= 300:
        advice = "Check that the URL's path leads to the engine, and that it takes a POST"
    else:
        advice = 'An answer is one JSON object, with "id" and "state", "refused" or "misdeal"'
    raise LinkError("not JSON", f"{said}. {advice}")
