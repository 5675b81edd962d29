import io
import zipfile

import pytest

from claimlock.core.errors import InputError

NAMESPACE = 'xmlns:w="http://schemas.openxmlformats.org/wordprocessingml/2006/main"'


def docx(body, notes=""):
    data = io.BytesIO()
    with zipfile.ZipFile(data, "w") as archive:
        archive.writestr(
            "word/document.xml", f"<w:document {NAMESPACE}><w:body>{body}</w:body></w:document>"
        )
        archive.writestr("word/footnotes.xml", f"<w:footnotes {NAMESPACE}>{notes}</w:footnotes>")
    return data.getvalue()


def r(text, style=""):
    return f"<w:r><w:rPr>{style}</w:rPr><w:t>{text}</w:t></w:r>"


def p(*runs, style="Normal"):
    return f'<w:p><w:pPr><w:pStyle w:val="{style}"/></w:pPr>{"".join(runs)}</w:p>'


def up(text):
    return r(text, '<w:vertAlign w:val="superscript"/>')


def field(code, shown):
    begin, separate, end = (
        f'<w:r><w:fldChar w:fldCharType="{kind}"/></w:r>' for kind in ("begin", "separate", "end")
    )
    return f"{begin}<w:r><w:instrText>{code}</w:instrText></w:r>{separate}{r(shown)}{end}"


def row(*cells):
    typed = (f"<w:tc><w:tcPr>{how}</w:tcPr>{p(run)}</w:tc>" for run, how in cells)
    return f"<w:tr>{''.join(typed)}</w:tr>"


@pytest.mark.parametrize(
    ("runs", "plain"),
    [
        ([r("It is 8"), r("9.4", "<w:i/>"), r("%")], "It is 89.4%"),
        ([r("3 × 10"), up("-4"), r(" per m"), up("2")], "3 × 10^-4 per m^2"),
        ([r("It is known"), up("12,13"), r(" to be 5")], "It is known© to be 5"),
        ([r("Known "), field("ADDIN ZOTERO_ITEM CSL_CITATION", "(Li 2019)")], "Known ©"),
        ([r("Known [3, 4], with a median of 5 [3, 8]")], "Known ©, with a median of 5 [3, 8]"),
        (
            [
                r("It is "),
                "<w:del><w:r><w:delText>7</w:delText></w:r></w:del>",
                f"<w:ins>{r(8)}</w:ins>",
            ],
            "It is 8",
        ),
        ([r("5 "), '<w:r><w:sym w:char="F0B1"/></w:r>', r(" 1"), r("9", "<w:vanish/>")], "5 ± 1"),
    ],
)
def test_spelling(read, runs, plain):
    assert read("p.docx", docx(p(*runs))).texts() == [plain]


def test_a_whole_document(read):
    body = [
        p(r("Results"), style="Heading1"),
        p(r("Table 1. Scores.")),
        "<w:tbl>",
        row((r("m"), '<w:vMerge w:val="restart"/>'), (r("s"), '<w:gridSpan w:val="2"/>')),
        row(("", "<w:vMerge/>"), (r("a"), ""), (r("b"), "")),
        row((r("x"), ""), (r("1.5", "<w:b/>"), ""), (r("2.5"), "")),
        "</w:tbl>",
        p(
            r("We"),
            "<w:r><w:tab/></w:r>",
            r("get 89.4."),
            '<w:r><w:footnoteReference w:id="2"/></w:r>',
        ),
        p(r("References", "<w:b/>")),
        p(r("Okafor, 33-50.")),
    ]
    notes = f'<w:footnote w:id="2">{p(r("Of 7 runs."))}</w:footnote>'
    paper = read("p.docx", docx("".join(body), notes))
    assert paper.texts() == ["Results", "Table 1. Scores.", "We get 89.4.¤", "Of 7 runs."]
    assert paper.grid() == [["m", "s", "s"], ["m", "a", "b"], ["x", "*1.5", "2.5"]]
    assert (paper.paper.tables[0].header_rows, paper.paper.tables[0].caption) == (
        2,
        "Table 1. Scores.",
    )
    assert paper.place("1.5") == ("p.docx", 9, 1, "")
    assert paper.place("89.4") == ("p.docx", 11, 7, "")


@pytest.mark.parametrize("data", [b"not a zip", docx("<w:p>")])
def test_a_damaged_file_is_refused(read, data):
    with pytest.raises(InputError, match=r"readable|damaged"):
        read("p.docx", data)
