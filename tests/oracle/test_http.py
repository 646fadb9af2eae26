"""Engines behind HTTP, each on a loopback server that the test starts."""

import json
import socket
import subprocess
import sys
from contextlib import ExitStack
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from threading import Event, Thread

import planted
import pytest
from plain import Plain

from zadan import InputError
from zadan.oracle import conform

PAGE = b"<!DOCTYPE html><html><body><h1>Welcome to the lobby</h1></body></html>"


class Handler(BaseHTTPRequestHandler):
    protocol_version = "HTTP/1.1"

    def setup(self):
        super().setup()
        self.server.connections += 1

    def do_POST(self):
        request = json.loads(self.rfile.read(int(self.headers["Content-Length"])))
        self.respond(request, self.server.engine.answer(request))

    def respond(self, request, answer):
        self.send(200, json.dumps(answer).encode())

    def send(self, status, body, **headers):
        self.send_response(status)
        for name, value in {"Content-Length": len(body), **headers}.items():
            self.send_header(name, value)
        self.end_headers()
        self.wfile.write(body)

    def log_message(self, *_):
        pass


@pytest.fixture
def serving():
    """`serving(respond, engine)` starts a server. Its `url` is where it listens."""

    def start(respond=Handler.respond, engine=Plain):
        server = ThreadingHTTPServer(
            ("127.0.0.1", 0), type("Own", (Handler,), {"respond": respond})
        )
        server.engine, server.connections, server.ended = engine(), 0, Event()
        server.url = f"http://127.0.0.1:{server.server_port}/引擎?key=1"
        Thread(target=server.serve_forever, args=(0.02,), daemon=True).start()
        for stop in (server.server_close, server.shutdown, server.ended.set):
            stack.callback(stop)
        return server

    with ExitStack() as stack:
        yield start


def test_one_connection_serves_the_whole_run(serving):
    server = serving()
    assert conform(server.url, requests=500).ok
    assert server.connections == 1


def with_a_status(self, request, answer):
    self.send(409 if "refused" in answer else 200, json.dumps(answer, indent=2).encode())


def closing(self, request, answer):
    self.send(200, json.dumps(answer).encode(), Connection="close")


def closing_unannounced(self, request, answer):
    Handler.respond(self, request, answer)
    self.close_connection = True


@pytest.mark.parametrize("respond", [with_a_status, closing, closing_unannounced])
def test_forgiven(serving, respond):
    assert conform(serving(respond).url, requests=200).ok


def test_a_fault_is_shrunk_and_runs_again(zadan, serving, tmp_path):
    url = serving(engine=planted.ScoreBelowZero).url
    done = zadan("conform", "--requests", 300, "--json", "--url", url, cwd=tmp_path)
    [failure] = json.loads(done.stdout)["failures"]
    assert (failure["clause"], len(failure["record"])) == ("score-floor", 4)
    assert zadan("conform", "--record", failure["file"], "--url", url, cwd=tmp_path).returncode == 1


def on_a_swap(misbehave):
    def respond(self, request, answer):
        if request.get("move") == "swap":
            misbehave(self)
        else:
            Handler.respond(self, request, answer)

    return respond


@pytest.mark.parametrize(
    ("misbehave", "diagnosis"),
    [
        (
            lambda self: self.send(500, b"NullPointerException"),
            'HTTP 500 Internal Server Error, with the body "NullP',
        ),
        (lambda self: self.send(200, PAGE), 'an HTML page "Welcome to the lobby"'),
        (lambda self: self.send(404, b""), "HTTP 404 Not Found, with an empty body"),
        (lambda self: self.send(302, b"", Location="/login"), 'points to "/login"'),
        (lambda self: self.send(200, b"[]"), "An answer is one JSON object"),
        (lambda self: setattr(self, "close_connection", True), "closed the connection"),
    ],
    ids=["500", "HTML", "404", "redirect", "no answer", "dropped"],
)
def test_diagnosed(serving, misbehave, diagnosis, monkeypatch):
    monkeypatch.setattr("zadan.oracle.shrink._MOVES", 100)
    [failure] = conform(serving(on_a_swap(misbehave)).url, requests=200).failures
    assert diagnosis in failure.message


def test_a_server_that_hangs(serving, monkeypatch):
    monkeypatch.setattr("zadan.oracle.shrink._MOVES", 1)
    url = serving(on_a_swap(lambda self: self.server.ended.wait(300))).url
    assert "timed out" in conform(url, timeout=2).failures[0].message
    assert conform(url, timeout=300, time_limit=1).cut_short


def test_a_refused_connection():
    with socket.socket() as taken:
        taken.bind(("127.0.0.1", 0))  # and never listens
        with pytest.raises(InputError, match="the connection was refused"):
            conform(f"http://127.0.0.1:{taken.getsockname()[1]}/")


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
        command = [sys.executable, "-c", WITHOUT_POSIX, "conform", "--requests", "50", *words]
        return subprocess.run(command, capture_output=True, encoding="utf-8", timeout=300)

    assert run("--url", serving().url).returncode == 0
    refused = run("--", "true")
    assert (refused.returncode, "--url" in refused.stderr) == (2, True)
