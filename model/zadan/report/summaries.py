"""The parts of the report that sum up its results, put into words from report.json.

In the order of the page: the answer at the top, the questions to settle first, where play gets
stuck and how it flows, and the methods. Which sentences appear follows from the results.
"""

from collections.abc import Iterator
from typing import NamedTuple

from zadan.catalog import QUESTIONS, Question, Text, load
from zadan.game.profile import Profile
from zadan.game.profile_file import NAMED, describe, load_profile
from zadan.graphs.results import Arrow
from zadan.report.effect_words import players_of
from zadan.report.outline import Document, alternatives_of, profile_of, stopping_readings
from zadan.report.prose import grouped, listed, mean, percent, say, span, table_sizes
from zadan.report.rule_text import holds


class ShortAnswer(NamedTuple):
    verdict: Text
    reasons: list[Text]
    shares: list[Text]
    outlook: list[Text]


class Headline(NamedTuple):
    question: Question
    condition: Text  # under which reading
    gist: Text
    figures: list[Text]


class MethodNote(NamedTuple):
    name: Text
    scope: Text
    text: Text


class Diagram(NamedTuple):
    caption: Text
    arrows: tuple[Arrow, ...]
    is_closed: bool  # proved to have no other arrow


def answer_of(document: Document) -> ShortAnswer:
    answer = document["answer"]
    verdict = {False: "no", True: "yes", None: "unsure"}[answer["playable_as_printed"]]
    reasons = [say(f"answer.{key}-why") for key in _explained(answer)]
    reasons = reasons or [say(f"answer.{verdict}-why")]
    outlook = [say("answer.open", questions=len(document["questions"]))]
    if verdict == "no" and answer["recommended_is_playable"]:
        outlook.append(say("answer.cured", **proof_scope(document)))
    tables = answer["stuck_shares"]
    shares = []
    if any(share["value"] for each in tables for share in each["by_policy"].values()):
        players = table_sizes([each["players"] for each in tables])
        shares = [
            say("answer.stuck-shares", players=players),
            _stuck_as_printed(tables[0], tables[-1]),
        ]
        shares += _stuck_by_one_reading(document)
        printed = profile_of(document["profile"]).with_readings(load_profile("as-printed").readings)
        shares += [say("answer.runs-dry")] if holds("can_run_dry", printed) else []
    return ShortAnswer(say(f"answer.{verdict}"), reasons, shares, outlook)


def headlines(document: Document) -> Iterator[Headline]:
    """What stops the printed game, and then what changes play most."""
    answer = document["answer"]
    for key in (stoppers := _explained(answer)):
        gist, text = say(f"answer.{key}-gist"), say(f"answer.{key}-fix")
        yield Headline(QUESTIONS[key], say("answer.as-printed"), gist, [text])
    for entry in document["questions"]:
        if entry["id"] in answer["weightiest"] and entry["id"] not in stoppers:
            reading, _, effects, _ = alternatives_of(entry)[0]
            condition = say("answer.under", reading=reading.label)
            for effect in effects[:1]:
                figures = [effect.figures[0], *filter(None, [effect.disagreement])]
                yield Headline(QUESTIONS[entry["id"]], condition, effect.gist, figures)


def proof_scope(document: Document) -> dict[str, object]:
    proofs = document["proofs"]
    key = "promises.one-profile" if proofs["profiles"] == 1 else "promises.every-profile"
    profiles = say(key, count=grouped(proofs["profiles"]))
    return {"players": table_sizes(proofs["players"]), "profiles": profiles}


def dead_ends(document: Document) -> Iterator[tuple[Text, str, Text | str]]:
    """Rules, positions and dead ends. A search that was cut short gives only lower bounds."""
    for search in document["searches"]:
        deadlocks, bound = search["deadlocks"], "" if search["complete"] else "≥ "
        words: dict[str, Text | str] = {
            "none": say("promises.none"),
            "found": bound + grouped(deadlocks["count"]),
        }
        found = words.get(deadlocks["verdict"], say("promises.unknown"))
        yield _name(Profile(search["readings"])), bound + grouped(search["states"]), found


def stuck_shares(document: Document) -> Iterator[tuple[Text, dict[Text, list[str]]]]:
    """Each set of rules under which sampled games got stuck, with its shares by policy."""
    printed = load_profile("as-printed")
    own = Profile(document["profile"]["readings"])
    shares = {
        _name(printed): [
            (policy, share["value"])
            for table in document["answer"]["stuck_shares"]
            for policy, share in table["by_policy"].items()
        ]
    }
    if own != printed:
        shares[_name(own)] = _stuck(document["baseline"], "value")
    for reading, effects in stopping_readings(document):
        shares[say("promises.changed", reading=reading.label)] = _stuck(effects, "b")
    for name, found in shares.items():
        rows: dict[Text, list[str]] = {}
        for policy, share in found:
            rows.setdefault(players_of(policy), []).append(percent(share))
        if any(share for _, share in found):
            yield name, rows


def diagrams_of(document: Document) -> Iterator[Diagram]:
    for flow in document["flows"]:
        rules, players = _name(Profile(flow["readings"])), table_sizes(flow["players"])
        caption = say("promises.diagram", rules=rules, players=players)
        yield Diagram(caption, tuple(map(Arrow._make, flow["arrows"])), flow["closed"])


def methods_of(document: Document) -> Iterator[MethodNote]:
    verdicts = [claim["verdict"] for claim in document["proofs"]["claims"]]
    counts = {verdict: verdicts.count(verdict) for verdict in ("proved", "refuted", "unknown")}
    yield _method_note("proved", claims=len(verdicts), **counts, **proof_scope(document))

    searches = document["searches"]
    complete = sum(search["complete"] for search in searches)
    yield _method_note(
        "searched", players=searches[0]["players"], searches=len(searches), complete=complete
    )
    yield sampling_note(document["method"])
    pairs = {
        key: sum(len(each[key]) for each in document["questions"])
        for key in ("witnesses", "same", "unknown")
    }
    yield _method_note("compared", **pairs)


def sampling_note(method: Document) -> MethodNote:
    return _method_note(
        "sampled",
        players=table_sizes(method["players"]),
        games=grouped(method["games"]),
        policies=listed(method["policies"], "and"),
        seed=method["seed"],
        limit=grouped(method["max_moves"]),
    )


def _method_note(name: str, **values: object) -> MethodNote:
    return MethodNote(*(say(f"methods.{name}{part}", **values) for part in ("", "-scope", "-text")))


def usual_length(document: Document) -> Text:
    rounds = [each["value"] for each in document["baseline"] if each["measure"] == "rounds"]
    return say("ranking.usual-length", rounds=span(rounds, mean))


def _explained(answer: Document) -> list[str]:
    """The questions that stop the printed game, if there are words for how."""
    return [key for key in answer["stuck_by"] if f"{key}-why" in load("report/answer")]


def _stuck_as_printed(smallest: Document, largest: Document) -> Text:
    first, last = (
        span((share["value"] for share in table["by_policy"].values()), percent)
        for table in (smallest, largest)
    )
    fewest, most = smallest["players"], largest["players"]
    return say("answer.stuck-share", first=first, fewest=fewest, last=last, most=most)


def _stuck_by_one_reading(document: Document) -> Iterator[Text]:
    for _, effects in stopping_readings(document):
        shares = (each["b"] for each in effects if each["measure"] == "stuck")
        yield say("answer.stuck-alone", shares=span(shares, percent))


def _stuck(measured: list[Document], key: str) -> list[tuple[str, float]]:
    return [(each["policy"], each[key]) for each in measured if each["measure"] == "stuck"]


def _name(profile: Profile) -> Text:
    name = describe(profile)
    return say(f"promises.{name if name in NAMED else 'profile'}")
