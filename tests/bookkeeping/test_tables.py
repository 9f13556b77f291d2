import csv
import io
import random
from decimal import Decimal

import pytest

from grader import tables
from grader.errors import KitError
from grader.tables import original_cell, read_table, safe_cell, table_text


@pytest.fixture
def read(tmp_path):
    def read(content, encoding="utf-8"):
        path = tmp_path / "table.csv"
        path.write_bytes(content.encode(encoding) if isinstance(content, str) else content)
        return read_table(path)

    return read


def numbers(table):
    return [[table.number(row, column) for column in (0, 1)] for row in table.rows]


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
@pytest.mark.parametrize(
    "text",
    [
        "km,min\n1.5,12\n-2,1700.25\n",
        "km,min\r\n1.5,12\r\n-2,1700.25",
        "km,min\r1.5,12\r-2,1700.25\r",
        "km;min\n1,5;12\n-2;1700,25\n",
        "km;min\n1,5;12\n−2;1.700,25\n",
        "km;min\n1,5;12\n-2;1\u00a0700,25\n",
        'km,min\n"1,5",12\n-2,"1700,25"\n',
        'km,min\n1.5,12\n-2,"1,700.25"\n',
        "km\tmin\n1.5\t12\n-2\t1.70025E+3\n",
        "sep=|\nkm|min\n1.5|12\n-2|1700.25\n",
        "Deliveries,\n,\nkm,min\n1.5,12\n,\n-2,1700.25\n,\n",
        "Deliveries, March\n\nkm,min\n1.5,12\n-2,1700.25\n",
        "Deliveries, March\nkm;min\n1,5;12\n-2;1700,25\n",
        'km , "min",,\n 1.5, 12,,\n-2 ,１７００.２５,,\n',
    ],
)
def test_every_way_of_saving_reads_alike(read, text, encoding):
    table = read(text, encoding)
    assert table.header == ["km", "min"]
    assert numbers(table) == [[Decimal("1.5"), 12], [-2, Decimal("1700.25")]]


def test_rows_know_their_lines(read):
    table = read('sep=,\nTitle\na,b\n\n"two\nlines",1\nlast\n')
    assert table.header_line == 3
    assert [(row.line, row.cells) for row in table.rows] == [
        (5, ["two\nlines", "1"]),
        (7, ["last", ""]),
    ]


@pytest.mark.parametrize(
    ("text", "value"),
    [
        ("a,b\n1.234,1\n", "1.234"),
        ("a;b\n1,234;1\n", "1.234"),
        ("a;b\n1.234;0.5\n", "1.234"),
        ("a;b\n1.234;0,5\n", "1234"),
        ('a,b\n"1,234",0.5\n', "1234"),
    ],
)
def test_the_rest_of_the_file_tells_decimals_from_thousands(read, text, value):
    assert numbers(read(text))[0][0] == Decimal(value)


@pytest.mark.parametrize(
    ("content", "complaint"),
    [
        ('a,b\n"1,234",1\n', "line 2: `1,234` under `a` could have decimals or thousands"),
        ("a;b\n1.234;1\n", "could have decimals or thousands"),
        ("a,b\n1,nan\n", "`nan` under `b` is not a number"),
        ("a,b\n1,1e999999999\n", "is not a number"),
        ("a,b\n1,1_000\n", "is not a number"),
        ("a,b\n1,2\n1,\n", "line 3: the cell under `b` is empty"),
        ("a,b\n1,5,2,5\n3,5,4,5\n", "line 2 has more cells"),
        ('a,b\n1,"2\n3,4\n', "line 2: a quotation mark"),
        ("\n,,\n", "holds no table"),
        (b"PK\x03\x04rest", "Save the sheet as CSV"),
    ],
)
def test_what_is_unclear_is_refused_with_its_line(read, content, complaint):
    with pytest.raises(KitError, match=complaint):
        numbers(read(content))


def test_a_file_past_the_limit_is_refused(read, monkeypatch):
    monkeypatch.setattr(tables, "MAX_MEGABYTES", 1)
    with pytest.raises(KitError, match="larger than 1 MB"):
        read("a,b\n" + "1,2\n" * 300_000)


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "cp1252"])
def test_rewriting_changes_only_the_given_cells(read, encoding):
    text = 'sep=;\r\nid;name;score\r\n007; "Müller; ""J""\nx";"{}"\r\n;;\r\n8;José;3\r\n9;Short{}'
    table = read(text.format("", ""), encoding)
    rewritten = table.rewritten(2, {3: table.numeral(7.5), 7: "1"})
    assert rewritten == text.format("7,5", ";1").encode(encoding)


def test_rewriting_agrees_with_the_csv_module(read):
    draw = random.Random(0)
    for _ in range(200):
        rows = [["a", "b", "c"]] + [
            ["x" + "".join(draw.choices('a,;" \n', k=draw.randrange(4))) for _ in range(3)]
            for _ in range(3)
        ]
        table = read("sep=,\n" + table_text(rows))
        column = draw.randrange(3)
        rewritten = table.rewritten(column, {table.rows[1].line: "1,5"}).decode()
        rows[2][column] = "1,5"
        assert list(csv.reader(io.StringIO(rewritten, newline="")))[1:] == rows


@pytest.mark.parametrize("text", ["=1+1", "+1", "-x", "@SUM(A1)", "\t=1"])
def test_a_formula_is_written_as_text(text):
    assert safe_cell(text) == "'" + text
    assert original_cell(safe_cell(text)) == text


def test_numbers_and_blanks_are_written_plainly():
    assert table_text([["007", 10.0, 0.5, 0.0, None]]) == "007,10,0.5,0,\r\n"
