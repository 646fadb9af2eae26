"""A right engine with bad manners: untidy.py HABIT [FILE]. FILE gets the ids of its processes."""

import json
import os
import subprocess
import sys
import time
from pathlib import Path

from plain import Plain

habit = sys.argv[1]
out = os.fdopen(1, "wb")  # buffered, even under PYTHONUNBUFFERED

if len(sys.argv) > 2:
    sleeper = [sys.executable, "-c", "import time; time.sleep(120)"]
    children = [subprocess.Popen(sleeper, start_new_session=leaves) for leaves in (False, True)]
    with Path(sys.argv[2]).open("a") as file:
        print(os.getpid(), *(child.pid for child in children), file=file)
if habit == "slow-start":
    time.sleep(2)
if habit == "byte-order-mark":
    out.write("\ufeff".encode())

engine = Plain()
for number, line in enumerate(sys.stdin):
    request = json.loads(line)
    answer, end = engine.answer(request), b"\n"
    match habit:
        case "crlf":
            end = b"\r\n"
        case "noisy":
            sys.stderr.write("x" * 20_000)
        case "logs":
            out.write(b'thinking \xff\n\n{"level": "debug", "id": 1}\n[1]\n' + line.encode())
        case "every-key":
            answer = {"refused": None, "misdeal": None, "error": None} | answer
        case "no-newline":
            end = b""
        case "crash" if number == 2:
            sys.exit("noise\n" * 10_000 + "the last words")
        case "hang" if number == 2:
            time.sleep(120)
        case "endless-line" | "endless-lines":
            while True:
                out.write(b"x" * 2**16 + (b"\n" if habit == "endless-lines" else b""))
        case "wrong-id":
            answer["id"] = number + 1
        case "no-id":
            del answer["id"]
        case "twice":
            out.write(json.dumps(answer).encode() + end)
        case "text-scores" if "state" in answer:
            answer["state"]["scores"] = list(map(str, engine.scores))
        case "no-hammer" if "state" in answer:
            del answer["state"]["hammer"]
    out.write(json.dumps(answer).encode() + end)
    if habit != "no-flush" and (habit != "no-flush-on-refusal" or "refused" not in answer):
        out.flush()
if habit == "stays":
    time.sleep(120)
