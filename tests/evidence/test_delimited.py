import gzip

import pytest

from claimlock.evidence import read as reading

CLEAN = "model,acc,n\nbasé,0.84,12480\nours µ,-0.9,512\nthird,,7\n"
TABLE = {"model": ["basé", "ours µ", "third"], "acc": [0.84, -0.9, None], "n": [12480, 512, 7]}
HEAD, *BODY = CLEAN.splitlines()
SAVED = {
    "clean": CLEAN,
    "tabs": CLEAN.replace(",", "\t"),
    "bars": CLEAN.replace(",", "|"),
    "decimal commas": CLEAN.replace(",", ";").replace(".", ","),
    "grouped points": CLEAN.replace(",", ";").replace(".", ",").replace("12480", "12.480"),
    "quoted commas": CLEAN.replace("0.84", '"0,84"').replace("-0.9", '"-0,9"'),
    "thousands": CLEAN.replace("12480", '"12,480"'),
    "thin spaces": CLEAN.replace("12480", "12\u202f480"),
    "minus": CLEAN.replace("-", "−"),
    "trailing minus": CLEAN.replace("-0.9", "0.9-"),
    "full width": CLEAN.replace("0.84", "０．８４"),
    "pasted": f"```csv\n{CLEAN}```\n".replace("third", "\x1b[32mthird\x1b[0m"),
    "padded": CLEAN.replace(",", " , "),
    "declared": "sep=;\n" + CLEAN.replace(",", ";"),
    "cr": CLEAN.replace("\n", "\r"),
    "crlf": CLEAN.replace("\n", "\r\n"),
    "bom": CLEAN.encode("utf-8-sig"),
    "cp1252": CLEAN.encode("cp1252"),
    "utf-16": CLEAN.encode("utf-16"),
    "title": "Results of 2024,,\n,,\n" + CLEAN,
    "preamble": "Main results\nExported,3 May\n\n" + CLEAN,
    "comments": "# made by a script, twice\n" + CLEAN,
    "note": CLEAN + "\nNote: three seeds each\n",
    "empty rows": CLEAN.replace("\n", "\n,,\n"),
    "empty columns": "".join(f",{line.replace(',', ',,')},\n" for line in CLEAN.splitlines()),
    "index": f",{HEAD}\n" + "".join(f"{i},{line}\n" for i, line in enumerate(BODY)),
    "r": f"{HEAD}\n" + "".join(f'"{i}",{line}\n' for i, line in enumerate(BODY, 1)),
    "appended": "".join(f"{HEAD}\n{line}\n" for line in BODY),
    **{word: CLEAN.replace(",,", f",{word},") for word in ("NA", "n/a", "NaN", "-", "#DIV/0!")},
}


@pytest.mark.parametrize("way", SAVED)
def test_files_as_people_save_them(way, read, plain):
    evidence = read({"r.csv": SAVED[way]})
    assert evidence.not_checked == []
    assert [plain(table) for table in evidence.tables] == [TABLE]


@pytest.mark.parametrize(
    "way",
    "clean,grouped points,thousands,minus,cr,bom,cp1252,utf-16,title,index,r,appended,empty rows"
    ",NA,declared,note,comments".split(","),
)
def test_a_large_file_reads_like_a_small_one(way, read, plain, monkeypatch):
    monkeypatch.setattr(reading, "STREAMED_BYTES", 0)
    evidence = read({"it's [1].csv": SAVED[way]})
    assert evidence.not_checked == []
    assert [plain(table) for table in evidence.tables] == [TABLE]


def test_gzip(read, plain):
    assert plain(read({"r.csv.gz": gzip.compress(CLEAN.encode())}).tables[0]) == TABLE


@pytest.mark.parametrize(
    ("cells", "columns"),
    [
        (["658.44 GiB", "2 GiB"], {"x [GiB]": [658.44, 2]}),
        (["1 KiB", "512B"], {"x [B]": [1024, 512]}),
        (["12%", "7.5 %"], {"x [%]": [12, 7.5]}),
        ([r"\textbf{0.574}", "**0.5**", "0.03**"], {"x": [0.574, 0.5, 0.03]}),
        (["0.89 ± 0.01", r"$0.8 \pm 0.2$"], {"x": [0.89, 0.8], "x sd": [0.01, 0.2]}),
        (
            ["0.9 [0.7, 1.1]", "-1 (-2–-0.5)"],
            {"x": [0.9, -1], "x low": [0.7, -2], "x high": [1.1, -0.5]},
        ),
        (["12 (34%)"], {"x": [12], "x percent [%]": [34]}),
        (["5.1 (0.3)"], {"x": [5.1], "x bracket": [0.3]}),
        (["0.2", "<0.001"], {"x": [0.2, None], "x text": [None, "<0.001"]}),
        (["3.2×10^-4", "1.5M"], {"x": [0.00032, 1.5e6]}),
        (["2024-01-02", "03.04.2024"], {"x": ["2024-01-02", "03.04.2024"]}),
        (["007", "120"], {"x": ["007", "120"]}),
        (["2024_01", "2024_02"], {"x": ["2024_01", "2024_02"]}),
        (["2-4", "3D"], {"x": ["2-4", "3D"]}),
        (["NONE", "some"], {"x": ["NONE", "some"]}),
    ],
)
def test_numbers_within_text(cells, columns, read, plain):
    rows = "".join(f"row{i}\t{cell}\n" for i, cell in enumerate(cells))
    table = plain(read({"r.tsv": "name\tx\n" + rows}).tables[0])
    del table["name"]
    assert table == columns


@pytest.mark.parametrize(
    ("text", "tables"),
    [
        ("0.5\n0.7\n", [{"column 1": [0.5, 0.7]}]),
        ("acc\n0,5\n0,75\n", [{"acc": [0.5, 0.75]}]),
        ("a,0.5\nb,0.7\n", [{"column 1": ["a", "b"], "column 2": [0.5, 0.7]}]),
        ("x y\n1 2.5\n2 3.5\n", [{"x": [1, 2], "y": [2.5, 3.5]}]),
        ("land,2019,2020\nPeru,5,4\n", [{"land": ["Peru"], "2019": [5], "2020": [4]}]),
        (",a,b\nacc,1,2\n", [{"row": ["acc"], "a": [1], "b": [2]}]),
        ("id,x,x\n17,1,2\n", [{"id": ["17"], "x": [1], "x (2)": [2]}]),
        (
            ",dev,,test,\nmodel,acc,f1,acc,f1\nm,1,2,3,4\n",
            [{"model": ["m"], "dev acc": [1], "dev f1": [2], "test acc": [3], "test f1": [4]}],
        ),
        (
            "model,dev,,test,\n,acc,f1,acc,f1\nm,1,2,3,4\n",
            [{"model": ["m"], "dev acc": [1], "dev f1": [2], "test acc": [3], "test f1": [4]}],
        ),
        (
            ",acc,acc\n,mean,std\nmodel,,\nm,0.5,0.1\n",
            [{"model": ["m"], "acc mean": [0.5], "acc std": [0.1]}],
        ),
        ("model,time\n,ms\nm,3\n", [{"model": ["m"], "time (ms)": [3]}]),
        (
            "model,a,b\nloss,l1,l2\nacc,0.5,0.6\ntime,3 s,4 s\n",
            [{"model": ["a", "b"], "loss": ["l1", "l2"], "acc": [0.5, 0.6], "time [s]": [3, 4]}],
        ),
        ("key,value\nmodel,big\nacc,0.5\n", [{"model": ["big"], "acc": [0.5]}]),
        (
            "model,acc\nm,0.5\n\nSpeed\ntool,ms,mb\nt,3,4\n",
            [{"model": ["m"], "acc": [0.5]}, {"tool": ["t"], "ms": [3], "mb": [4]}],
        ),
        (
            "model,acc,,tool,ms\nm,0.5,,t,3\nn,0.6,,,\n",
            [{"model": ["m", "n"], "acc": [0.5, 0.6]}, {"tool": ["t"], "ms": [3]}],
        ),
        (
            "model,acc\nSmall,\nm,0.5\nLarge,\nm,0.7\n",
            [{"section": ["Small", "Large"], "model": ["m", "m"], "acc": [0.5, 0.7]}],
        ),
        (
            "model,acc\nm,0.5\nmodel,f1\nm,0.7\n",
            [{"model": ["m"], "acc": [0.5]}, {"model": ["m"], "f1": [0.7]}],
        ),
        (
            "seed,acc\n1,0.5\n2,0.7\nmean,0.6\n",
            [{"seed": ["1", "2"], "acc": [0.5, 0.7]}, {"seed": ["mean"], "acc": [0.6]}],
        ),
        (
            "pooling,acc\nmax,0.5\nlast,0.7\nmean,0.9\n",
            [{"pooling": ["max", "last", "mean"], "acc": [0.5, 0.7, 0.9]}],
        ),
    ],
)
def test_layouts(text, tables, read, plain):
    assert [plain(table) for table in read({"r.csv": text}).tables] == tables


def test_an_ambiguous_comma_is_named_rather_than_guessed(read, plain):
    evidence = read({"r.csv": "model;x;n\na;1,234;5\nb;12;6\n"})
    assert plain(evidence.tables[0]) == {"model": ["a", "b"], "x": [None, None], "n": [5, 6]}
    assert "'1,234' may mark decimals or thousands" in evidence.not_checked[0].reason


def test_brackets_are_not_taken_for_a_sign(read, plain):
    evidence = read({"r.csv": "model,x\na,0.5\nb,(0.2)\n"})
    assert plain(evidence.tables[0])["x"] == [0.5, None]
    assert "'(0.2)'" in evidence.not_checked[0].reason


@pytest.mark.parametrize("cell", ["about 5.12", "~5.12", "ca. 5.12", "5.12?", "5.12 (wet)"])
def test_a_number_among_words_is_not_dropped_in_silence(read, plain, cell):
    evidence = read({"r.csv": f"model,x\na,0.5\nb,{cell}\nc,0.7\n"})
    assert plain(evidence.tables[0])["x"] == [0.5, None, 0.7]
    assert repr(cell) in evidence.not_checked[0].reason


def test_an_accent_typed_in_two_ways_is_one_label(read):
    evidence = read({"r.csv": "feed,x\nur\u00e9e,1.5\nure\u0301e,2.5\nnone at all,3.5\n"})
    assert evidence.tables[0].columns[0].levels == ("ur\u00e9e", "none at all")


def test_an_open_quotation_names_its_line(read):
    evidence = read({"r.csv": 'a,b\n1,2\n"x,3\n4,5\n6,7\n'})
    assert (evidence.tables, evidence.not_checked[0].line) == ([], 3)
