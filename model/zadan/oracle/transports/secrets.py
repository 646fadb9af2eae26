"""What a user gives to get past a server's door, and how it is kept out of all that zadan writes.

A secret is the value of a `--header`, or a URL's user name, password or query. A command or an
address is masked before it is shown. A server may quote a secret back, in an error page or even in
a view, so all that it says is masked as it comes in.
"""

import html
import re
from collections.abc import Iterable, Mapping, Sequence
from typing import Any
from urllib.parse import quote, quote_plus, unquote, unquote_plus

from zadan.errors import InputError

MASK = "***"

# Loosely read, since a URL that cannot be used must be masked too: a password may hold a bare "/".
_USER = re.compile(r"(?<=://)[^?#]*@|^[^?#/]*@")
_QUERY = re.compile(r"(?<=[?#]).+", re.DOTALL)
_HEADER = re.compile(r"([\w!#$%&'*+.^`|~-]+):[ \t]*([\t -~\xa0-\xff]*?)\s*", re.ASCII)
_FRAMING = ("content-length", "transfer-encoding")
_BETWEEN_VALUES = re.compile(r"""[\s&;,:="]+""")
# Anything shorter is likely to turn up by chance. In an answer, it might be a word of the game.
_SHORTEST_IN_TEXT = 3
_SHORTEST_IN_AN_ANSWER = 8


def read_headers(written: Iterable[str]) -> dict[str, str]:
    """Each is `NAME: VALUE`. The values of a name that is given twice are joined, as in HTTP."""
    headers: dict[str, str] = {}
    for number, text in enumerate(written, 1):
        if not (match := _HEADER.fullmatch(text)):
            raise InputError(
                f'--header number {number} cannot be sent. Write it as "NAME: VALUE", on one line'
                " and in Latin letters"
            )
        name, value = match[1].title(), match[2]
        if name.lower() in _FRAMING:
            raise InputError(f"--header cannot set {name}, which depends on each request")
        separator = "; " if name == "Cookie" else ", "
        headers[name] = headers[name] + separator + value if name in headers else value
    return headers


def public_url(url: str) -> str:
    return _USER.sub(f"{MASK}@", _QUERY.sub(MASK, url))


def public_words(words: Sequence[str]) -> list[str]:
    """A command line, with its secrets masked."""
    masks = {"--url": public_url, "--header": _public_header}
    public = []
    for before, word in zip(["", *words], words, strict=False):
        option, _, value = word.partition("=")
        if before in masks:
            public.append(masks[before](word))
        elif option in masks and value:
            public.append(f"{option}={masks[option](value)}")
        else:
            public.append(public_url(word) if "://" in word else word)
    return public


def _public_header(text: str) -> str:
    match = _HEADER.fullmatch(text)
    return f"{match[1]}: {MASK}" if match else MASK


class Secrets:
    """Those of one server: each whole, each value within it, and as a server would escape them."""

    def __init__(self, url: str, headers: Mapping[str, str]) -> None:
        users = [user.removesuffix("@") for user in _USER.findall(url)]
        queries = _QUERY.findall(url)
        wholes = [*users, *queries, *headers.values()]
        values = [field.split("=", 1)[-1] for query in queries for field in query.split("&")]
        for whole in (*users, *headers.values()):
            values += _BETWEEN_VALUES.split(whole)
        plain = {read(text) for text in wholes + values for read in (str, unquote, unquote_plus)}
        writers = (str, html.escape, _percent_encoded, _form_encoded)
        spellings = {write(text) for text in plain for write in writers}
        self._longest_first = sorted(spellings, key=lambda text: (-len(text), text))
        self._long = [text for text in self._longest_first if len(text) >= _SHORTEST_IN_AN_ANSWER]

    def masked_text(self, text: str) -> str:
        for secret in self._longest_first:
            if len(secret) >= _SHORTEST_IN_TEXT:
                text = text.replace(secret, MASK)
        return text

    def masked_answer(self, answer: dict[str, Any]) -> dict[str, Any]:
        """Free text may hold a secret of any length. The rest must keep its meaning."""
        texts = {key: answer.get(key) for key in ("refused", "misdeal", "error")}
        answer |= {key: self.masked_text(text) for key, text in texts.items() if type(text) is str}
        printed = repr(answer) if self._long else ""
        quoted = [secret for secret in self._long if secret in printed]
        return _masked(answer, quoted) if quoted else answer


def _masked(value: Any, secrets: Sequence[str]) -> Any:
    if isinstance(value, dict):
        return {_masked(key, secrets): _masked(part, secrets) for key, part in value.items()}
    if isinstance(value, list):
        return [_masked(part, secrets) for part in value]
    for secret in secrets if isinstance(value, str) else ():
        value = value.replace(secret, MASK)
    return value


def _percent_encoded(text: str) -> str:
    return quote(text, errors="surrogateescape")


def _form_encoded(text: str) -> str:
    return quote_plus(text, errors="surrogateescape")
