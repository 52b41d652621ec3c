import csv
import io
import json

import pytest

from essays import csv_rows
from samples import HUMAN, MACHINE, MACHINE_SENTENCES
from seamline.submissions.gathering import Gatherer

HEADER = ["id", "Author", "Body"]
ROWS = [["1", "José", HUMAN], ["2", "=bo", MACHINE], ["3", "cy", 'Fine; "works",\nI guess']]


def saved(rows, delimiter=","):
    csv.writer(out := io.StringIO(), delimiter=delimiter).writerows(rows)
    return out.getvalue()


def gather(tmp_path, data, name="a.csv", **options):
    (tmp_path / name).write_bytes(data if isinstance(data, bytes) else data.encode())
    return list(Gatherer(**options).paths([str(tmp_path / name)]))


OBJECTS = [dict(zip(HEADER, row, strict=True)) for row in ROWS]
VARIANTS = {
    "plain.csv": saved([HEADER, *ROWS]),
    "semicolons.csv": saved([HEADER, *ROWS], ";").encode("cp1252"),
    "tabs.tsv": saved([HEADER, *ROWS], "\t").encode("utf-16"),
    "marked.csv": saved([HEADER, *ROWS]).encode("utf-8-sig"),
    "title.csv": saved([["Reviews, May"], [], HEADER, *ROWS], ";"),
    "padded title.csv": saved([["Body", "", ""], ["Made", "today", ""], HEADER, *ROWS]),
    "separator line.csv": "sep=;\r\n" + saved([HEADER, *ROWS], ";"),
    "empty rows.csv": saved([HEADER, ["", "", ""], ROWS[0], [], *ROWS[1:], [""] * 3]),
    "empty columns.csv": saved([["", *row, ""] for row in (HEADER, *ROWS)]),
    "array.json": json.dumps(OBJECTS),
    "wrapped.json": json.dumps({"count": 3, "reviews": OBJECTS}),
    "lines.jsonl": "\n".join(map(json.dumps, OBJECTS)),
}


@pytest.mark.parametrize("column", [None, "body"])
@pytest.mark.parametrize("name", VARIANTS)
def test_a_table_is_read_the_same_however_it_was_saved(tmp_path, name, column):
    found = gather(tmp_path, VARIANTS[name], name, column=column)
    assert [(each.rows, each.fields, each.contents.text) for each in found] == [
        ((int(id),), {"id": id, "Author": author}, body) for id, author, body in ROWS
    ]


@pytest.mark.parametrize("delimiter", ",;")
def test_the_commas_of_a_single_column_do_not_cut_it(tmp_path, delimiter):
    found = gather(tmp_path, saved([["text"], [HUMAN], [MACHINE]], delimiter))
    assert [each.contents.text for each in found] == [HUMAN, MACHINE]


@pytest.mark.parametrize(
    ("name", "data", "column", "cause"),
    [
        ("a.csv", saved([["q", "a"], [HUMAN, MACHINE]]), None, "name one. Its columns are: q, a."),
        ("a.csv", saved([["id", "mark"], ["1", "B"]]), None, "not clear which column"),
        ("a.csv", saved([HEADER, *ROWS]), "text", "“text”. Its columns are: id, Author, Body."),
        ("a.csv", saved(ROWS), None, "a first row that names its columns"),
        ("a.csv", saved([HEADER]), None, "no rows"),
        ("a.csv", 'id,body\n1,"Never closed\n2,Lost\n', "body", "quotation mark"),
        ("a.csv", 'id,body\n1,"A "stray, loud" word"\n', None, "quotation mark"),
        ("a.json", '{"body": "One"}', None, "one JSON array"),
        ("a.json", "[{", None, "not valid JSON"),
    ],
    ids=range(9),
)
def test_an_unclear_table_is_not_guessed_at(tmp_path, name, data, column, cause):
    (only,) = gather(tmp_path, data, name, column=column)
    assert cause in only.error.message


def test_a_bad_row_gets_an_error_in_its_place(tmp_path):
    _, spilled, _ = gather(tmp_path, "id,body\n1,Good\n2,Good, but loud\n3,Bad", column="body")
    assert "more cells than the header" in spilled.error.message
    objects = '[{"body": "Good", "n": 1e999}, {"id": 2}]'
    good, missing = gather(tmp_path, objects, "a.json", column="body")
    assert (good.fields, missing.error.message) == ({"n": "1e999"}, "It has no text under “body”.")


def test_each_row_has_its_own_result_and_keeps_its_fields(cli):
    table = saved([["verdict", *HEADER[1:]], *ROWS]).encode()
    flags = "--column", "BODY", "--model", "fast"
    rows = csv_rows(cli("check", *flags, "--csv", stdin=table)[1])
    assert [(r["row"], r["verdict"], r["input_verdict"], r["Author"]) for r in rows] == [
        ("1", "human", "1", "José"),
        ("2", "machine", "2", "'=bo"),
        ("3", "inconclusive", "3", "cy"),
    ]
    second = json.loads(cli("check", *flags, "--json", stdin=table)[1].splitlines()[1])
    assert (second["row"], second["text"], second["fields"]["Author"]) == (2, MACHINE, "=bo")


def test_short_rows_are_pooled_by_their_author_and_never_by_having_none(cli):
    rows = [[author, sentence] for sentence in MACHINE_SENTENCES for author in ("bo", "")]
    table = saved([["author", "body"], *rows, ["bo", HUMAN], ["cy", "Love it"]]).encode()
    flags = "--column", "body", "--pool", "Author", "--json", "--model", "fast"
    *singles, pooled = map(json.loads, cli("check", *flags, stdin=table)[1].splitlines())
    assert [result["reason"] for result in singles] == [*["too_short"] * 8, None, "too_short"]
    assert (pooled["pooled_rows"], pooled["verdict"]) == ([1, 3, 5, 7], "machine")
    assert pooled["fields"] == {"author": "bo"}
