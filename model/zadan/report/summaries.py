"""Sentences that are put together from the results: the answer and the methods."""

from collections.abc import Iterator, Mapping
from typing import NamedTuple

from zadan.catalog import Text
from zadan.report.figures import grouped, percent
from zadan.report.outline import Document, Topic
from zadan.report.wording import listed, say


class Answer(NamedTuple):
    verdict: Text
    reasons: list[Text]
    outlook: list[Text]


class Method(NamedTuple):
    name: Text
    scope: Text
    text: Text


def answer_of(document: Document) -> Answer:
    answer = document["answer"]
    verdict = {False: "no", True: "yes", None: "unsure"}[answer["playable_as_printed"]]
    moves = len(answer["record"] or ()) - 1
    reasons = [
        say(f"answer.{verdict}-why", players=document["searches"][0]["players"], moves=moves)
    ]
    shares = [
        say("answer.stuck-share", players=each["players"], share=percent(each["share"]["value"]))
        for each in answer["stuck_shares"]
        if each["share"]["value"] > 0
    ]
    if shares:
        reasons.append(say("answer.stuck-shares", shares=listed(shares, "and")))
    outlook = [say("answer.open", questions=len(document["questions"]))]
    if verdict == "no" and answer["recommended_is_playable"]:
        outlook.append(say("answer.cured", **proof_scope(document)))
    return Answer(say(f"answer.{verdict}"), reasons, outlook)


def headlines(document: Document, topics: Mapping[str, Topic]) -> Iterator[tuple[Topic, str, Text]]:
    """What stops the printed game, and then what most often changes the winner."""
    answer = document["answer"]
    worst = max(answer["stuck_shares"], key=lambda each: each["share"]["value"])
    for question in answer["stuck_by"]:
        words = say("answer.gets-stuck", players=worst["players"])
        yield topics[question], percent(worst["share"]["value"]), words
    for question in answer["weightiest"]:
        if question not in answer["stuck_by"]:
            share = percent(topics[question].weight["value"])
            yield topics[question], share, say("answer.changes-result")


def proof_scope(document: Document) -> dict[str, object]:
    players = document["proofs"]["players"]
    return {
        "players": say("ranking.range", low=players[0], high=players[-1]),
        "profiles": grouped(document["proofs"]["profiles"]),
    }


def methods_of(document: Document) -> Iterator[Method]:
    verdicts = [claim["verdict"] for claim in document["proofs"]["claims"]]
    counts = {verdict: verdicts.count(verdict) for verdict in ("proved", "refuted", "unknown")}
    yield _method("proved", claims=len(verdicts), **counts, **proof_scope(document))

    searches = document["searches"]
    complete = sum(search["complete"] for search in searches)
    yield _method(
        "searched", players=searches[0]["players"], searches=len(searches), complete=complete
    )

    sampling, questions = document["sampling"], document["questions"]
    tables = [*sampling["baselines"]]
    tables += (t for each in questions for r in each["impact"]["readings"] for t in r["tables"])
    yield _method(
        "sampled",
        players=listed((each["players"] for each in sampling["baselines"]), "and"),
        games=grouped(sampling["games"]),
        policy=sampling["policy"],
        seed=sampling["seed"],
        cut_off=sum(table["cut_off"] for table in tables),
    )
    yield _method("shown", games=sum(len(each["witnesses"]) for each in questions))


def usual_length(document: Document) -> Text:
    lengths = (
        say("ranking.rounds-with", players=each["players"], rounds=f"{each['rounds']['value']:.1f}")
        for each in document["sampling"]["baselines"]
    )
    return say("ranking.usual-length", lengths=listed(lengths, "and"))


def _method(name: str, **values: object) -> Method:
    return Method(*(say(f"methods.{name}{part}", **values) for part in ("", "-scope", "-text")))
