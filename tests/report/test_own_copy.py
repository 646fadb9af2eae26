"""The published rulebook is not ours to ship, so these tests make up a text of the same shape."""

from random import Random

import pytest

from zadan.catalog import load
from zadan.errors import InputError
from zadan.report.files import report_files
from zadan.report.own_copy import cautions, read_own_copy, sketch

SIMPLIFIED, TRADITIONAL = (
    "两个为买从会关则动发变头对将带张换数时机条标样没",
    "兩個為買從會關則動發變頭對將帶張換數時機條標樣沒",
)
TIE_LINE = 56


@pytest.fixture
def text(monkeypatch):
    random, known = Random(0), load("report/sketches")["lines"]
    lines = [
        "".join(random.choices(SIMPLIFIED, k=len(known.get(str(number), ""))))
        for number in range(1, 74)
    ]
    lines[56] = "头" + lines[54]  # as in the rulebook, two lines are almost the same
    sketches = {number: sketch(lines[int(number) - 1]) for number in known}
    monkeypatch.setitem(load("report/sketches"), "lines", sketches)
    return [*lines, "完"]


@pytest.fixture
def read(tmp_path):
    def read_lines(lines, encoding="utf-8", newline="\n"):
        (tmp_path / "copy.txt").write_bytes(newline.join(lines).encode(encoding))
        return read_own_copy(str(tmp_path / "copy.txt"))

    return read_lines


def places(copy):
    return {line["cited_as"]: n for n, line in enumerate(copy["lines"], 1) if line["cited_as"]}


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "gb18030"])
@pytest.mark.parametrize("newline", ["\n", "\r", " \r\n"])
def test_a_faithful_copy_is_marked_line_for_line(text, read, encoding, newline):
    copy = read(text, encoding, newline)
    assert [line["text"] for line in copy["lines"]] == text
    assert places(copy) == {n: n for n, line in enumerate(text, 1) if line}
    assert not list(cautions(copy))


@pytest.mark.parametrize(
    "change",
    [
        lambda text: ["My notes", "", *text],
        lambda text: [line for line in text if line],
        lambda text: [each for line in text for each in (f"\t{line}。", "")],
    ],
    ids=["title", "no blank lines", "double spaced"],
)
@pytest.mark.parametrize("forms", [SIMPLIFIED, TRADITIONAL], ids=["simplified", "traditional"])
def test_a_shifted_copy_is_realigned(text, read, change, forms):
    shifted = change(text)
    copy = read([line.translate(str.maketrans(SIMPLIFIED, forms)) for line in shifted])
    assert copy["by_position"] == copy["not_found"] == []
    assert all(text[cited - 1] in shifted[found - 1] for cited, found in places(copy).items())
    assert ["numbered differently" in each.en for each in cautions(copy)] == [True]


def test_a_missing_line_is_named_and_its_lookalike_is_not_marked_for_it(text, read):
    copy = read(text[:54] + text[55:])
    assert copy["not_found"] == [55]
    assert (places(copy)[56], places(copy)[57]) == (55, 56)
    assert any("could not find published line 55" in each.en for each in cautions(copy))


def test_a_reworded_line_is_placed_by_position_and_says_so(text, read):
    text[TIE_LINE - 1] = "On a tie, play on."
    copy = read(text)
    assert copy["by_position"] == [TIE_LINE]
    assert any("may be wrong" in each.en for each in cautions(copy))


def test_another_text_gets_no_marks(read):
    copy = read(["Chess is played by two."] * 60)
    assert places(copy) == {}
    assert TIE_LINE in copy["not_found"]


def test_an_empty_file_is_refused(read):
    with pytest.raises(InputError, match="empty"):
        read(["", " "])


def test_marks_stand_beside_their_lines_and_the_text_stays_text(text, read, document):
    text[TIE_LINE - 1] = "<script>alert(1)</script> | [a](http://b.example) `c` {{ 7 * 7 }} \x1b"
    files = report_files(document | {"rulebook": read(["Title", *text])})

    assert "<script>alert" not in files["report.html"]
    row = files["report.html"].split('id="line-57"')[1].split('id="line-58"')[0]
    assert "&lt;script&gt;alert(1)" in row and "{{ 7 * 7 }}" in row and 'href="#tie"' in row

    (row,) = [line for line in files["report.md"].splitlines() if line.startswith("| 57 (56) |")]
    assert r"&lt;script&gt;alert(1)&lt;/script&gt; \| \[a\](http\://b.example) \`c\`" in row
    assert "(#tie)" in row
    assert "\x1b" not in files["report.html"] + files["report.md"]
