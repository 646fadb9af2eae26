"""Engines behind HTTP, each on a loopback server that the test starts."""

import json
import socket
import ssl
import subprocess
import sys
import time
from contextlib import ExitStack
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from threading import Event, Thread

import planted
import pytest
import trustme
from plain import Plain

from zadan import InputError
from zadan.errors import NoVerdict
from zadan.oracle import conform
from zadan.oracle.transports import Deadlines, Interrupted, TransportError, http, open_transport
from zadan.oracle.transports.secrets import public_words, read_headers

PAGE = b"<!DOCTYPE html><html><body><h1>Welcome to the lobby</h1></body></html>"
SCHEMES = pytest.mark.parametrize("scheme", ["http", "https"])


class Handler(BaseHTTPRequestHandler):
    protocol_version = "HTTP/1.1"

    def setup(self):
        super().setup()
        self.server.connections += 1

    def do_POST(self):
        request = json.loads(self.rfile.read(int(self.headers["Content-Length"])))
        self.server.ids.append(request["id"])
        self.respond(request)

    def respond(self, request):
        self.send(200, self.answer(request))

    def answer(self, request):
        return json.dumps(self.server.engine.answer(request)).encode()

    def send(self, status, body, **headers):
        self.send_response(status)
        for name, value in {"Content_Length": len(body), **headers}.items():
            self.send_header(name.replace("_", "-"), value)
        self.end_headers()
        self.wfile.write(body)

    def hang_up(self, *_):
        self.close_connection = True

    def log_message(self, *_):
        pass


@pytest.fixture(scope="module")
def authority():
    return trustme.CA()


@pytest.fixture
def serving(authority, tmp_path, monkeypatch):
    """`serving(respond, engine)` starts a server. Its `url` is where it listens."""
    authority.cert_pem.write_to_path(tmp_path / "authority.pem")
    monkeypatch.setenv("SSL_CERT_FILE", str(tmp_path / "authority.pem"))

    def start(respond=Handler.respond, engine=Plain, scheme="http", certificate=None):
        handler = type("Own", (Handler,), {"respond": respond})
        server = ThreadingHTTPServer(("127.0.0.1", 0), handler)
        if scheme == "https":
            context = ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER)
            (certificate or authority.issue_cert("127.0.0.1")).configure_cert(context)
            server.socket = context.wrap_socket(server.socket, server_side=True)
        server.engine, server.connections, server.ids, server.ended = engine(), 0, [], Event()
        server.url = f"{scheme}://127.0.0.1:{server.server_port}/引擎?key=1"
        Thread(target=server.serve_forever, args=(0.02,), daemon=True).start()
        for stop in (server.server_close, server.shutdown, server.ended.set):
            stack.callback(stop)
        return server

    with ExitStack() as stack:
        yield start


@pytest.fixture
def asking():
    """`asking(url)` gives a function that sends a header with that id, and returns the answer."""

    def connect(url, headers=None, timeout=60):
        transport = open_transport(url, Deadlines(timeout), headers)
        stack.callback(transport.close)
        header = {"zadan": 1, "players": 2, "first": 0}
        return lambda number: next(transport.ask([json.dumps({"id": number, **header})]))

    with ExitStack() as stack:
        yield connect


@pytest.fixture
def pauses(monkeypatch):
    """The waits that were asked for. None is really made."""
    asked = []
    monkeypatch.setattr(http, "sleep", asked.append)
    return asked


def at_request(number, misbehave):
    def respond(self, request):
        (misbehave if len(self.server.ids) == number else Handler.respond)(self, request)

    return respond


def saying(status, body=b"", **headers):
    return lambda self, _: self.send(status, body, **headers)


@SCHEMES
def test_one_connection_serves_many_requests(serving, asking, scheme, monkeypatch):
    monkeypatch.setattr(http, "_LONGEST_IDLE", 1_000)
    server = serving(scheme=scheme)
    ask = asking(server.url)
    assert [ask(number)["id"] for number in range(20)] == list(range(20))
    assert server.connections == 1


def with_a_status(self, request):
    body = self.answer(request)
    self.send(403 if b"refused" in body else 200, body)


def closing(self, request):
    self.send(200, self.answer(request), Connection="close")


def closing_unannounced(self, request):
    Handler.respond(self, request)
    self.hang_up()


def closing_late(self, request):
    """The next request is on its way by then."""
    closing_unannounced(self, request)
    time.sleep(0.1)


@pytest.mark.parametrize(
    ("respond", "scheme"),
    [
        (with_a_status, "http"),
        (closing, "http"),
        (closing_unannounced, "http"),
        (at_request(30, closing_late), "https"),
    ],
    ids=["403 for a refusal", "closing", "closing unannounced", "closing late"],
)
def test_a_correct_engine_passes(serving, respond, scheme):
    server = serving(respond, scheme=scheme)
    assert conform(server.url, players=[2], requests=300).failures == ()
    assert len(set(server.ids)) == len(server.ids) > 100


@SCHEMES
def test_a_close_that_crosses_a_request_is_no_fault(serving, asking, scheme, monkeypatch):
    def close_on_the_next_request(self, request):
        closing_unannounced(self, request)
        socket.socket.recv(self.connection, 1, socket.MSG_PEEK)

    monkeypatch.setattr(http, "_LONGEST_IDLE", 1_000)
    server = serving(at_request(3, close_on_the_next_request), scheme=scheme)
    ask = asking(server.url)
    ask(1), ask(2), ask(3)
    with pytest.raises(Interrupted):
        ask(4)
    ask(5), ask(6)
    assert (server.ids, server.connections) == ([1, 2, 3, 5, 6], 3)


def cut_short(self, request):
    self.send(200, self.answer(request)[:20], Content_Length=500)
    self.hang_up()


@pytest.mark.parametrize(
    ("misbehave", "symptom", "diagnosis"),
    [
        (saying(500, b"NullPointer"), "crash", '500 Internal Server Error, with the body "NullP'),
        (saying(502), "connection", "a proxy cannot reach it"),
        (saying(200, PAGE), "not JSON", 'an HTML page "Welcome to the lobby"'),
        (saying(404), "not JSON", "HTTP 404 Not Found, with an empty body"),
        (saying(302, Location="/login"), "not JSON", 'points to "/login"'),
        (saying(200, b"[]"), "not JSON", "An answer is one JSON object"),
        (Handler.hang_up, "connection", "closed the connection without answering"),
        (cut_short, "connection", "its body is incomplete"),
        (lambda self, _: self.wfile.write(b"hello\n"), "connection", "not HTTP"),
    ],
    ids=["500", "502", "HTML", "404", "redirect", "no answer", "dropped", "short", "no HTTP"],
)
def test_diagnosed_and_never_sent_again(serving, asking, misbehave, symptom, diagnosis):
    server = serving(at_request(3, misbehave))
    ask = asking(server.url)
    ask(1), ask(2)
    with pytest.raises(TransportError) as caught:
        ask(3)
    assert (caught.value.symptom, server.ids) == (symptom, [1, 2, 3])
    assert diagnosis in str(caught.value)


def test_a_lost_reply_is_not_blamed_on_a_rule(serving):
    [failure] = conform(serving(at_request(30, Handler.hang_up)).url, requests=200).failures
    assert failure.clause == "protocol"


@pytest.mark.parametrize(
    ("put_off", "pause"),
    [
        (saying(429, Retry_After="7"), 7),
        (saying(503, Retry_After="2"), 2),
        (saying(429, Retry_After="soon"), 0.1),
        (saying(408), 0.1),
    ],
)
def test_a_request_that_is_put_off_is_sent_again(serving, asking, pauses, put_off, pause):
    server = serving(at_request(1, put_off))
    assert "state" in asking(server.url)(1)
    assert (server.ids, pauses) == ([1, 1], [pause])


@pytest.mark.parametrize(
    ("put_off", "diagnosis"),
    [
        (saying(408), "408 Request Timeout"),
        (saying(429, Retry_After="3600"), "a wait of 3,600 s"),
        (saying(429, Retry_After="Fri, 01 Jan 2100 00:00:00 GMT"), "a wait of"),
    ],
)
def test_a_server_that_stays_busy_gets_no_verdict(serving, asking, pauses, put_off, diagnosis):
    with pytest.raises(NoVerdict, match=diagnosis):
        asking(serving(put_off).url)(1)
    assert sum(pauses) < 10


def test_a_server_that_hangs(serving, asking):
    ask = asking(serving(at_request(2, lambda self, _: self.server.ended.wait())).url, timeout=0.2)
    ask(1)
    with pytest.raises(TransportError, match="timed out"):
        ask(2)
    assert conform(serving(lambda self, _: self.server.ended.wait()).url, time_limit=1).cut_short


def test_a_refused_connection(asking):
    with socket.socket() as taken:
        taken.bind(("127.0.0.1", 0))  # and never listens
        with pytest.raises(InputError, match="the connection was refused"):
            asking(f"http://127.0.0.1:{taken.getsockname()[1]}/")(1)


def test_a_certificate_that_is_not_trusted(serving, asking, authority):
    for certificate in (trustme.CA().issue_cert("127.0.0.1"), authority.issue_cert("other.test")):
        with pytest.raises(InputError, match="is not trusted"):
            asking(serving(scheme="https", certificate=certificate).url)(1)


def guarded(self, request):
    if self.headers["Authorization"] in ("Bearer hunter2", "Basic YW5uOmh1bnRlckAy"):
        Handler.respond(self, request)
    else:
        self.send(401, json.dumps({"id": request["id"], "error": "who are you?"}).encode())


def test_a_header_or_a_password_lets_us_in(serving, asking):
    url = serving(guarded).url
    assert "state" in asking(url, read_headers(["authorization:  Bearer hunter2\r"]))(1)
    assert "state" in asking(url.replace("//", "//ann:hunter%402@"))(1)
    with pytest.raises(InputError, match=r"401 Unauthorized.*--header"):
        asking(url)(1)


@pytest.mark.parametrize("text", ["hunter2", "A B: hunter2", "A: hunter2\nB: 1", "A: hunter2蛋"])
def test_a_header_that_cannot_be_sent_is_not_shown(text):
    with pytest.raises(InputError) as caught:
        read_headers([text])
    assert "hunter2" not in str(caught.value)


def test_a_command_is_shown_without_its_secrets():
    words = [
        "--header",
        "Key: a",
        "--header=Key: b",
        "--url",
        "https://c:d@host/path?e=f@g#h",
        "-x",
    ]
    public = [
        "--header",
        "Key: ***",
        "--header=Key: ***",
        "--url",
        "https://***@host/path?***",
        "-x",
    ]
    assert public_words(words) == public


def echoing(self, request):
    """An error page that quotes the request, as many frameworks have."""
    if request.get("move") == "swap":
        self.send(
            500, f"{self.path} {self.headers['X-Key']} {self.headers['Authorization']}".encode()
        )
    else:
        Handler.respond(self, request)


def test_no_secret_is_written_anywhere(zadan, serving, tmp_path):
    url = serving(echoing).url.replace("//", "//ann:hunter1@") + "&token=hunter2"
    words = ("--header", "X-Key: hunter3", "--junit", "out.xml", "--requests", 200, "--url", url)
    runs = [zadan("conform", *words, *more, cwd=tmp_path) for more in ((), ("--json",))]
    files = [path.read_text("utf-8") for path in tmp_path.rglob("*.*") if path.suffix != ".pem"]
    written = "".join([*files, *(run.stdout + run.stderr for run in runs)])
    assert ([run.returncode for run in runs], "HTTP 500" in written) == ([1, 1], True)
    assert "hunter" not in written
    assert "YW5uOmh1bnRlcjE" not in written


def test_a_secret_in_an_answer_is_masked(serving, asking):
    def respond(self, request):
        key = self.headers["X-Key"]
        answer = {"id": 1, "refused": f"no, {key[-4:]}", "state": {"views": [{key: [key]}]}}
        self.send(200, json.dumps(answer).encode())

    answer = asking(serving(respond).url, {"X-Key": "a-long-key 1234"})(1)
    assert answer == {"id": 1, "refused": "no, ***", "state": {"views": [{"***": ["***"]}]}}


def test_a_fault_is_shrunk_and_runs_again(zadan, serving, tmp_path):
    url = serving(engine=planted.ScoreBelowZero).url
    done = zadan("conform", "--requests", 300, "--json", "--url", url, cwd=tmp_path)
    [failure] = json.loads(done.stdout)["failures"]
    assert (failure["clause"], len(failure["record"])) == ("score-floor", 4)
    assert zadan("conform", "--record", failure["file"], "--url", url, cwd=tmp_path).returncode == 1


WITHOUT_POSIX = """
import os, select, signal, sys, subprocess
for module, name in ((os, "killpg"), (os, "fork"), (signal, "SIGHUP"), (select, "poll")):
    delattr(module, name)
sys.modules.update(dict.fromkeys(("fcntl", "termios", "psutil")))
from zadan.cli import main
main()
"""


def test_a_url_needs_no_posix_and_a_command_says_that_it_does(serving):
    def run(*words):
        command = [
            sys.executable,
            "-c",
            WITHOUT_POSIX,
            "conform",
            "--players",
            "2",
            "--requests",
            "300",
            *words,
        ]
        return subprocess.run(command, capture_output=True, encoding="utf-8", timeout=300)

    assert run("--url", serving().url).returncode == 0
    refused = run("--", "true")
    assert (refused.returncode, "--url" in refused.stderr) == (2, True)
