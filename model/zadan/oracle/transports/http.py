"""An engine behind HTTP: each request is the body of a POST, and the response's body is the answer.

A move is not idempotent, so a request is sent again only if the server has said that it did not
act on it: with 408 or 429, or with 503 and a `Retry-After` (RFC 9110, 9.2.2).

One connection is kept open. A server may close it between two requests without a word, and the
close may cross our next request on the wire. TCP then resets the connection, since nobody read the
request. That is no fault, but the game is given up (`Interrupted`), and each later request gets a
connection of its own. A server that reads a request and then closes has lost its reply.

No redirect is followed and no proxy is used, so secrets go only to the address that was given.
"""

import re
import socket
import ssl
from collections.abc import Iterator, Mapping, Sequence
from contextlib import suppress
from http.client import HTTPException
from time import monotonic, sleep
from typing import NamedTuple
from urllib.parse import unquote

from urllib3 import HTTPHeaderDict, Retry, exceptions
from urllib3.connection import HTTPConnection, HTTPSConnection
from urllib3.util import Url, create_urllib3_context, make_headers, parse_url

from zadan.errors import InputError, NoVerdict
from zadan.game.lines import Line
from zadan.oracle.transports import base
from zadan.oracle.transports.base import (
    MOST_BYTES,
    Deadlines,
    Interrupted,
    Transport,
    TransportError,
    as_answer,
    text_of,
    timed_out,
)
from zadan.oracle.transports.secrets import Secrets, public_url, read_headers
from zadan.text.spelling import quote

_JSON = {"Content-Type": "application/json", "Accept": "application/json"}
_NETWORK_ERRORS = (OSError, HTTPException, exceptions.HTTPError)
_MOST_TRIES = 6  # of one request that the server puts off
# In seconds.
_FIRST_PAUSE = 0.1  # doubled each time, where the server names none
_LONGEST_PAUSE = 120
_LONGEST_IDLE = 1  # after that, a server's own time-out may be about to close the connection
_WAIT_FOR_A_RESET = 0.5
_LONGEST_TIMEOUT = 10**6  # a socket takes no endless one


class _Response(NamedTuple):
    status: int
    reason: str
    headers: HTTPHeaderDict
    body: bytes

    @property
    def puts_off(self) -> bool:
        return self.status in (408, 429) or (self.status == 503 and "Retry-After" in self.headers)


class HttpTransport(Transport):
    def __init__(self, url: str, deadlines: Deadlines, headers: Mapping[str, str]) -> None:
        address = _read_address(url)
        own = _login(address) | read_headers(f"{name}: {value}" for name, value in headers.items())
        self._name, self._path = public_url(url), address.request_uri
        self._headers = HTTPHeaderDict(_JSON)
        self._headers.update(own)
        self._secrets = Secrets(url, own)
        self._deadlines = deadlines
        self._connection = _connection_to(address)
        self._is_new = self._keeps_alive = True
        self._responses = 0  # on this connection
        self._idle_since = 0.0

    @property
    def is_new(self) -> bool:
        return self._is_new

    def ask(self, requests: Sequence[str]) -> Iterator[Line]:
        for request in requests:
            response = self._post_until_taken(request.encode())
            self._is_new = False
            yield self._answer_in(response)

    def close(self) -> None:
        self._connection.close()

    def _post_until_taken(self, body: bytes) -> _Response:
        for tries in range(1, _MOST_TRIES + 1):
            response = self._post(body)
            if not response.puts_off:
                return response
            pause = _retry_after(response) or _FIRST_PAUSE * 2 ** (tries - 1)
            if pause > _LONGEST_PAUSE or tries == _MOST_TRIES:
                break
            self.close()
            sleep(min(pause, self._deadlines.time_left()))
        how = f"asks for a wait of {pause:,.0f} s" if pause > _LONGEST_PAUSE else "goes on doing so"
        raise NoVerdict(
            f"{self._described(response)}, and {how}. That says nothing of its rules."
            " Lift its limits for this client, or try later"
        )

    def _post(self, body: bytes) -> _Response:
        seconds = self._deadlines.timeout + self._is_new * base.SECONDS_TO_WARM_UP
        deadline = monotonic() + seconds
        try:
            self._connect_if_needed(deadline)
            return self._exchange(body, deadline)
        except (TimeoutError, exceptions.ReadTimeoutError):
            self.close()
            self._deadlines.time_left()
            raise timed_out(seconds) from None
        except _NETWORK_ERRORS as error:
            self.close()
            raise self._lost(error) from None

    def _connect_if_needed(self, deadline: float) -> None:
        connection = self._connection
        if not connection.is_closed and monotonic() - self._idle_since < _LONGEST_IDLE:
            # A server that has closed one unannounced will close the next as well.
            self._keeps_alive &= connection.is_connected
            if self._keeps_alive:
                return
        connection.close()
        connection.timeout, self._responses = self._seconds_until(deadline), 0
        try:
            connection.connect()
        except (*_NETWORK_ERRORS, ValueError) as error:  # the last is a name that does not match
            connection.close()
            self._deadlines.time_left()
            raise self._unreachable(error) from None

    def _exchange(self, body: bytes, deadline: float) -> _Response:
        connection = self._connection
        connection.timeout = self._seconds_until(deadline)
        channel = connection.sock
        # urllib3 closes its socket on an error, and only an open one shows a reset.
        with socket.fromfd(channel.fileno(), channel.family, channel.type) as spare:
            try:
                connection.request("POST", self._path, body, self._headers, preload_content=False)
                # Many servers send the body only once the head has been acknowledged. Left to the
                # system, that takes 40 ms for each answer.
                with suppress(AttributeError, OSError):
                    spare.setsockopt(socket.IPPROTO_TCP, socket.TCP_QUICKACK, 1)
                response = connection.getresponse()
            except (ConnectionError, ssl.SSLError):
                # After one response, it has yet to show that it keeps connections at all.
                if self._responses == 1 or (self._responses and _is_reset(spare)):
                    self.close()
                    self._keeps_alive = False
                    raise Interrupted from None
                raise
        content = bytearray()
        with response:
            while chunk := response.read1(2**16):
                self._seconds_until(deadline)
                content += chunk
                if len(content) > MOST_BYTES:
                    self.close()
                    raise TransportError("flood", f"endless output: over {MOST_BYTES:,} bytes")
        self._responses, self._idle_since = self._responses + 1, monotonic()
        return _Response(response.status, response.reason or "", response.headers, bytes(content))

    def _seconds_until(self, deadline: float) -> float:
        seconds = min(deadline - monotonic(), self._deadlines.time_left(), _LONGEST_TIMEOUT)
        if seconds <= 0:
            raise TimeoutError
        return seconds

    def _answer_in(self, response: _Response) -> Line:
        """A refusal may come with a status such as 403 or 409, so there the body counts."""
        status = response.status
        answer = as_answer(response.body) if status < 500 else None
        is_barred = status in (401, 403, 407) and not (answer and "state" in answer)
        if answer and not is_barred:
            return self._secrets.masked_answer(answer)
        said = self._described(response)
        if is_barred:
            raise InputError(
                f"{said}. It does not let this client in, which says nothing of its rules."
                ' Give or renew what it asks for, as in --header "Authorization: Bearer TOKEN"'
            )
        if status in (502, 503, 504):
            raise TransportError("connection", f"{said}. It is down, or a proxy cannot reach it")
        if status >= 500:
            raise TransportError("crash", f"{said}. See its log for the cause")
        if place := response.headers.get("Location"):
            place = self._secrets.masked_text(public_url(place))
            advice = f"It points to {quote(place, 200)}, and no redirect is followed"
        elif status >= 300 or _is_html(text_of(response.body)):
            advice = "Check that the URL's path leads to the engine, and that it takes a POST"
        else:
            advice = 'An answer is one JSON object, with "id" and "state", "refused" or "misdeal"'
        raise TransportError("not JSON", f"{said}. {advice}")

    def _described(self, response: _Response) -> str:
        text = self._secrets.masked_text(text_of(response.body))[:4_000]
        kind = "an HTML page" if _is_html(text) else "the body"
        words = " ".join((re.sub(r"<[^<>]*>", " ", text) if _is_html(text) else text).split())
        content = f"{kind} {quote(words, 300)}" if text else "an empty body"
        reason = self._secrets.masked_text(response.reason)[:100]
        return f"the server answered HTTP {response.status} {reason}, with {content}"

    def _unreachable(self, error: Exception) -> Exception:
        cause = error.__cause__ or error
        advice = "Start the server first, and check the address and the port"
        if isinstance(cause, ssl.SSLCertVerificationError):
            return InputError(
                f"the certificate of {self._name} is not trusted: {cause.verify_message}."
                " If it is your own, name its authority's file in the variable SSL_CERT_FILE"
            )
        if isinstance(cause, ssl.SSLError):
            advice = "Check that it speaks HTTPS on this port"
        why = getattr(cause, "strerror", None) or cause
        why = "the connection was refused" if isinstance(cause, ConnectionRefusedError) else why
        if self._is_new:
            return InputError(f"cannot reach {self._name}: {why}. {advice}")
        return TransportError("unreachable", f"the server has gone: {why}. See its log for a crash")

    def _lost(self, error: Exception) -> TransportError:
        if isinstance(error, exceptions.ProtocolError):
            what = "the response was cut short: its body is incomplete"
        elif isinstance(error, ConnectionError | ssl.SSLError):
            what = "the server closed the connection without answering"
        else:
            said = self._secrets.masked_text(str(error))
            what = f"the response is not HTTP that can be read: {quote(said, 200)}"
        advice = "The request may have been applied, so it was not sent again. See the server's log"
        return TransportError("connection", f"{what}. {advice}")


def _read_address(url: str) -> Url:
    with suppress(exceptions.LocationParseError):
        if (address := parse_url(url)).host:
            return address
    raise InputError(
        "the URL cannot be read. Write it as http://127.0.0.1:8080/, with any sign in a password"
        " percent-encoded"
    )


def _login(address: Url) -> dict[str, str]:
    if address.auth is None:
        return {}
    user, _, password = address.auth.partition(":")
    return make_headers(basic_auth=f"{unquote(user, 'latin-1')}:{unquote(password, 'latin-1')}")


def _connection_to(address: Url) -> HTTPConnection:
    host = (address.host or "").strip("[]")
    if address.scheme != "https":
        return HTTPConnection(host, address.port or 80)
    context = create_urllib3_context()  # one for all connections, since loading is slow
    context.load_default_certs()
    return HTTPSConnection(host, address.port or 443, ssl_context=context)


def _retry_after(response: _Response) -> float | None:
    with suppress(exceptions.InvalidHeader):
        return Retry().parse_retry_after(response.headers.get("Retry-After", ""))
    return None


def _is_reset(channel: socket.socket) -> bool:
    """The reset comes one round trip after the close."""
    deadline = monotonic() + _WAIT_FOR_A_RESET
    while monotonic() < deadline:
        try:
            channel.getpeername()
        except OSError:
            return True
        sleep(0.01)
    return False


def _is_html(text: str) -> bool:
    return re.match(r"<(!doctype|html|head|body|h1|p\b)", text, re.IGNORECASE) is not None
