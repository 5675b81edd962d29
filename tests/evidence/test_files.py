import gzip
import io
import random
import subprocess
import sys
import zipfile

import duckdb
import openpyxl
import pytest

from claimlock.core import limits
from claimlock.core.errors import InputError
from claimlock.core.files import decode
from claimlock.evidence.read import read_evidence


def xlsx(change=lambda book: None):
    book = openpyxl.Workbook()
    sheet = book.active
    sheet.title = "Main"
    for row in ([], [None, "Table 1"], [None, "set", "model", "acc", "n"]):
        sheet.append(row)
    sheet.append([None, "dev", "a", 0.841, 5])
    sheet.append([None, None, "b", 0.9, 6])
    sheet.merge_cells("B4:B5")
    sheet["D4"].number_format, sheet["D5"].number_format = "0.0%", "0%"
    sheet["E4"].number_format = '0"%"'
    book.create_sheet("Other").append(["x"])
    book["Other"].append([1.5])
    change(book)
    book.save(out := io.BytesIO())
    return out.getvalue()


def ods(repeat=1):
    space = "urn:oasis:names:tc:opendocument:xmlns"
    kind = "application/vnd.oasis.opendocument.spreadsheet"
    content = f"""<office:document-content xmlns:office="{space}:office:1.0"
    xmlns:table="{space}:table:1.0" xmlns:text="{space}:text:1.0"><office:body><office:spreadsheet
    ><table:table table:name="S"><table:table-row><table:table-cell office:value-type="string"
    ><text:p>acc</text:p></table:table-cell></table:table-row><table:table-row
    table:number-rows-repeated="{repeat}"><table:table-cell office:value-type="percentage"
    office:value="0.25" table:number-columns-repeated="{repeat}"/></table:table-row></table:table
    ></office:spreadsheet></office:body></office:document-content>"""
    with zipfile.ZipFile(out := io.BytesIO(), "w") as archive:
        archive.writestr("mimetype", kind)
        archive.writestr("META-INF/manifest.xml", "<manifest/>")
        archive.writestr("content.xml", content)
    return out.getvalue()


@pytest.fixture(scope="module")
def parquet(tmp_path_factory):
    path = tmp_path_factory.mktemp("parquet") / "r.parquet"
    duckdb.sql(
        "SELECT * FROM (VALUES ('a', 0.1::FLOAT, 7, {'f1': 2}), (NULL, NULL, 8, {'f1': 3}))"
        " t(model, acc, run_id, test)"
    ).write_parquet(str(path))
    return path.read_bytes()


def test_xlsx(read, plain):
    main, other = read({"r.xlsx": xlsx()}).tables
    assert (main.part, main.title, other.part) == ("Main", "Table 1", "Other")
    assert plain(main) == {
        "set": ["dev", "dev"],
        "model": ["a", "b"],
        "acc [%]": [84.1, 90],
        "n": [5, 6],
    }
    assert plain(other) == {"x": [1.5]}


def test_ods(read, plain):
    assert plain(read({"r.ods": ods()}).tables[0]) == {"acc [%]": [25]}


def test_parquet(read, plain, parquet):
    assert plain(read({"r.parquet": parquet}).tables[0]) == {
        "model": ["a", None],
        "acc": [0.1, None],
        "run_id": ["7", "8"],
        "test.f1": [2, 3],
    }


@pytest.mark.parametrize(
    ("name", "content", "reason"),
    [
        ("r.xlsx", xlsx(lambda book: book["Other"].cell(1_000_000, 16_000, 1)), "spans more than"),
        ("r.ods", ods(repeat=1_000_000), "spans more than"),
        ("r.xlsx", xlsx(lambda book: book["Other"].append(["=1+1"])), "no stored value"),
        ("r.xlsx", xlsx()[:900], "workbook cannot be read"),
        ("r.parquet", "a,b", "cannot be read"),
        ("r.csv", "", "no results"),
        ("r.csv", b"\0\1\2\3", "not a text file"),
        ("r.csv", "version https://git-lfs.github.com/spec/v1\nsize 12\n", "Git LFS"),
        ("r.csv.gz", b"plain", "cannot read"),
        ("r.pkl", b"\x80", ".pkl files are not read"),
    ],
    ids=lambda value: value[:20] if isinstance(value, str) else "",
)
def test_what_cannot_be_read_is_listed(name, content, reason, read):
    (passed_over,) = read({name: content}).not_checked
    assert passed_over.file.name == name and reason in passed_over.reason


def test_size_limits(read, monkeypatch):
    monkeypatch.setattr(limits, "DOCUMENT_BYTES", 100)
    evidence = read({"a.json": " " * 200, "b.json.gz": gzip.compress(b" " * 200)})
    assert ["limit" in each.reason for each in evidence.not_checked] == [True, True]


def test_folders_are_read_in_order_and_other_files_quietly_left(read):
    names = [
        "b/x.csv",
        "a/z.CSV",
        "a/license.csv",
        ".git/x.csv",
        "plot.png",
        "run.py",
        "LICENSE.txt",
    ]
    evidence = read(dict.fromkeys(names, "x\n1\n"))
    assert [table.file for table in evidence.tables] == ["a/license.csv", "a/z.CSV", "b/x.csv"]
    assert evidence.not_checked == []


def test_a_missing_path_is_an_error(tmp_path):
    with pytest.raises(InputError, match="no such file"):
        read_evidence([tmp_path / "gone"], tmp_path)


def test_links_neither_leave_nor_repeat(tmp_path):
    (inside := tmp_path / "results").mkdir()
    for path in (tmp_path / "other.csv", inside / "r.csv"):
        path.write_text("x\n1\n")
    (inside / "out.csv").symlink_to(tmp_path / "other.csv")
    (inside / "latest.csv").symlink_to("r.csv")
    (inside / "loop").symlink_to(inside)
    evidence = read_evidence([inside, inside / "r.csv"], tmp_path)
    assert [table.file for table in evidence.tables] == ["results/r.csv"]
    assert [each.file.name for each in evidence.not_checked] == ["out.csv"]


def test_line_endings_do_not_change_a_hash(read):
    hashes = read({"a.csv": "x\n1\n", "b.csv": "x\r\n1\r\n", "c.csv": "x\n2\n"}).hashes
    assert hashes["a.csv"] == hashes["b.csv"] != hashes["c.csv"]


@pytest.mark.parametrize("text", ["", "é", "±,µ\n1,2", "m;t (µs)\ncafé;1 ± 2\n", "“a” – 1 €"])
@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "cp1252", "utf-16"])
def test_short_files_decode(text, encoding, tmp_path):
    assert decode(text.encode(encoding), tmp_path).text == text


def test_small_files_load_no_heavy_library(tmp_path):
    (tmp_path / "r.csv").write_text("x\n1\n")
    code = (
        "import sys, pathlib; from claimlock.evidence.read import read_evidence as read;"
        "assert read([p := pathlib.Path()], p).tables;"
        "assert not {'duckdb', 'scipy', 'yaml', 'python_calamine'} & set(sys.modules)"
    )
    subprocess.run([sys.executable, "-c", code], cwd=tmp_path, check=True)


SAMPLES = {
    "r.csv": 'T,,\n,a,b\nm,x,y\nk,"1,5 ± 2",3%\n\nn,4 [1, 2],5 ms\nq;r\n0,1,2\n',
    "r.json": '{"a": [{"b": 1, "c": {"d": "2 s"}}, {"b": [3]}], "t": "x  y\\n1  2\\n3  4"}',
    "r.jsonl": '{"columns": ["a"], "data": [[1]], "index": ["x"]}\n[["a"], [1]]\n',
    "r.yaml": "a: &x {b: [1, 2, 3], c: [4, 5, 6]}\nd:\n  <<: *x\n  e: 1e-3\n",
    "r.toml": "a = 1\n[b]\nc = [1.5, 2]\nd = 2024-01-02\n",
    "r.log": "== a ==\nepoch 1 x=1 {'y': 2}\nepoch 2 x=3\n  a  b\nk 1  2\nl 3  4\n|a|b|\n|1|2|\n",
}
SPLICES = [*b'"\n\r\t,;:|{}[]#*&<-= 0.e', 0xFF, 0xB1]


def mutated(data, chance):
    data = bytearray(data)
    for _ in range(chance.randint(1, 6)):
        at, span = chance.randrange(len(data) + 1), chance.choice([0, 1, 1, 8])
        source = chance.randrange(len(data) + 1)
        new = chance.choice([b"", bytes([chance.choice(SPLICES)]), data[source : source + 12]])
        data[at : at + span] = new
    return bytes(data)


def repacked(book, chance):
    with zipfile.ZipFile(io.BytesIO(book)) as old, zipfile.ZipFile(out := io.BytesIO(), "w") as new:
        victim = chance.choice(old.namelist())
        for name in old.namelist():
            new.writestr(
                name, mutated(old.read(name), chance) if name == victim else old.read(name)
            )
    return out.getvalue()


def test_no_reader_crashes_on_mutated_input(read, plain, parquet):
    chance, book = random.Random(1), xlsx()
    files = {
        f"{i}{name}": mutated(text.encode(), chance)
        for name, text in SAMPLES.items()
        for i in range(150)
    }
    files |= {f"{i}.xlsx": chance.choice([mutated, repacked])(book, chance) for i in range(40)}
    files |= {f"{i}.ods": repacked(ods(), chance) for i in range(20)}
    files |= {f"{i}.parquet": mutated(parquet, chance) for i in range(10)}
    evidence = read(files)
    assert {*evidence.hashes, *(each.file.name for each in evidence.not_checked)} == set(files)
    for table in evidence.tables:
        assert len(plain(table)) == len(table.columns) and all(c.name for c in table.columns)
