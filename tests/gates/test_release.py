import json
import shutil

import pypdfium2
import pytest
from pypdf import PdfReader

from claimlock import ledger
from claimlock.gates import signatures
from claimlock.gates.release import bundle
from claimlock.operations.verify import read_bundle

LATEX = r"""\documentclass{article}
\usepackage{graphicx}\usepackage{house}
\usepackage[pdfauthor={Marta Okafor}]{hyperref}
\title{Pruning a small classifier}
\newcommand{\ShortAuthors}{Okafor and Nyberg}
\author{Marta Okafor\thanks{Paid by the Quillfeather Trust.} \\ University of Elsewhere \\
  \texttt{marta@example.org} \and J\"urgen Nyberg}
\begin{document}\maketitle
\copyright\ \ShortAuthors.
\section{Results}
Our model reaches 89.4\% accuracy. % Marta: check this
Earlier work pruned large networks \cite{lind2011}.
\begin{figure}\includegraphics[width=3cm]{secret-folder/plot.pdf}\caption{A plot.}\end{figure}
\section*{Acknowledgments}
We thank the Quillfeather Trust.
\bibliographystyle{plain}\bibliography{refs}
\end{document}
"""
TELLTALES = ("Okafor", "Marta", "Nyberg", "Quillfeather", "Elsewhere", "example.org", "secret")


def text_of(pdf):
    with pypdfium2.PdfDocument(pdf) as document:
        return "\n".join(page.get_textpage().get_text_bounded() for page in document)


def everything_in(folder):
    """The name and text of each file, and each of the PDF's objects, unpacked."""
    files = read_bundle(folder)
    reader = PdfReader(folder / "paper.pdf")
    found = [*files, *(data.decode("latin-1") for data in files.values())]
    for each in (reader.get_object(number) for number in range(1, reader.trailer["/Size"])):
        found += [
            repr(each),
            each.get_data().decode("latin-1") if hasattr(each, "get_data") else "",
        ]
    return "\n".join([*found, text_of(folder / "paper.pdf")]).replace("\0", "")


def test_a_signed_release_is_whole_and_shows_any_tampering(signed, keys, tmp_path, monkeypatch):
    from prov.model import ProvDerivation, ProvDocument, ProvUsage
    from rocrate.rocrate import ROCrate

    owner = ["--key", keys / "owner"]
    details = {"model": "local:tiny", "activity": "rewording the draft", "sections": ["Results"]}
    ledger.append(signed.root, ledger.Content("step", "drafted", details=details))
    signed.pass_gates(*owner)
    assert signed.run("release") == 3
    assert signed.run("release", "--key", keys / "helper") == 1
    signed.ok("release", *owner)
    head = signed.out.split()[-1]
    signed.ok("build")
    assert "Unapproved draft" in text_of(signed.root / "build/paper.pdf")
    signed.status()
    assert "was released" in signed.document["next"]
    folder = shutil.move(signed.root / "build/release", tmp_path / "sent")
    monkeypatch.chdir(tmp_path)
    shutil.rmtree(signed.root)

    assert "89.4%" in text_of(folder / "paper.pdf")
    assert "draft" not in text_of(folder / "paper.pdf")
    fingerprint = signatures.fingerprint(signatures.public_key(keys / "owner"))
    readme = (folder / "README.md").read_text(encoding="utf-8")
    assert all(each in readme for each in ("lind2011", "read in print", fingerprint))
    assert "local:tiny for rewording the draft" in (folder / "ai-use.md").read_text(
        encoding="utf-8"
    )
    signed.ok("verify", folder, "--head", head, "--signer", fingerprint)
    signed.ok("verify", shutil.make_archive("sent", "zip", tmp_path, "sent"))
    signed.ok("check", folder / "project", "--strict")
    assert signed.run("verify", folder, "--signer", "SHA256:another") == 1

    claims = json.loads((folder / "release.json").read_bytes())["claims"]
    crate = ROCrate(folder)
    assert all((folder / each.id).exists() for each in crate.data_entities)
    assert len(crate.get_by_type("Claim")) == len(claims) >= 4
    document = ProvDocument.deserialize(str(folder / "provenance.json"), format="json")
    derived = {each.args[0].localpart for each in document.get_records(ProvDerivation)}
    approved = {each.args[1].localpart for each in document.get_records(ProvUsage)}
    assert {f"claim-{claim['id']}" for claim in claims} == approved <= derived
    assert "results/summary.csv" in document.get_provn()

    files = read_bundle(folder)
    for name, data in files.items():
        assert bundle.verify_bundle(files | {name: data + b" "}).faults, name
        assert bundle.verify_bundle({n: d for n, d in files.items() if n != name}).faults, name
    assert bundle.verify_bundle(files | {"extra.txt": b""}).faults == ["extra.txt was added"]
    changed = files | {"paper.pdf": b"another"}
    listed = {n: d for n, d in changed.items() if not n.startswith(("ledger/", "manifest"))}
    (fault,) = bundle.verify_bundle(changed | {"manifest.json": bundle.manifest(listed)}).faults
    assert "manifest.json was altered" in fault
    (folder / "manifest.json").unlink()
    assert signed.run("verify", folder) == 1


def test_a_release_needs_the_approved_text_and_replaces_no_work(study):
    study.pass_gates()
    assert study.typed("n", "release") == 3
    assert not (study.root / "build/release").exists()
    assert study.typed("y", "release", "--output", "paper") == 2
    study.yes("release")
    study.yes("release", "--no-results")
    assert not (study.root / "build/release/project/results").exists()
    assert "no use of generative AI" in (study.root / "build/release/ai-use.md").read_text()
    study.write("build/release/cover-letter.md", "Dear editor")
    assert study.typed("y", "release") == 2
    study.edit("paper/paper.md", "We thank", "We warmly thank")
    assert study.typed("y", "release", "--output", "elsewhere") == 1
    assert "G7:acknowledgments" in study.out


@pytest.mark.parametrize("markup", ["markdown", "latex"])
def test_an_anonymous_release_names_nobody(study, markup):
    study.write("results/secret.csv", (study.root / "results/summary.csv").read_bytes())
    (study.root / "results/summary.csv").unlink()
    if markup == "latex":
        if not shutil.which("latexmk"):
            pytest.skip("needs latexmk")
        from pypdf import PdfWriter

        (study.root / "paper/paper.md").unlink()
        study.write("paper/main.tex", LATEX)
        study.write("paper/house.sty", "\\ProvidesPackage{house}\n")
        (study.root / "paper/secret-folder").mkdir()
        figure = PdfWriter()
        figure.add_blank_page(50, 50)
        figure.add_metadata({"/Author": "Marta Okafor"})
        figure.write(study.root / "paper/secret-folder/plot.pdf")
        study.yes("accept", "untraced-figure", "--reason", "Marta drew it")
    else:
        byline = "J\u00fcrgen Nyberg${^1}$\n\n1\\\\. Department of Physics, University of Elsewhere"
        study.edit(
            "paper/paper.md",
            "# Introduction",
            f"{byline}\n\n# Abstract\n\nIt works.\n\n# Introduction",
        )
        study.add("It is kept by the Okafor lab at <https://code.test/mokafor/corpus>.")
        study.add("**Funding.** The Quillfeather Trust paid.")
        study.add("The corpus came from Marta Okafor (marta@example.org).")
    for each in study.status()["G5"]["blockers"]:
        study.yes("accept", each["id"], "--reason", "Marta says so")
    ledger.append(study.root, ledger.Content("step", "reviewed", review=["a secret weakness"]))
    study.pass_gates()
    study.yes("release", "--anonymous")
    folder = study.root / "build/release-anonymous"
    found = everything_in(folder)
    assert "89.4%" in text_of(folder / "paper.pdf")
    assert "A primer on pruning".lower() in text_of(folder / "paper.pdf").lower()
    assert [
        word for word in (*TELLTALES, str(study.root), "results/") if word.lower() in found.lower()
    ] == []
    assert "lind2011" not in (folder / "release.json").read_text(encoding="utf-8")
    study.ok("verify", folder)
    study.edit("build/release-anonymous/README.md", "unverified", "verified")
    assert study.run("verify", folder) == 1


def test_a_name_that_cannot_be_removed_stops_an_anonymous_release(study):
    picture = '<svg xmlns="http://www.w3.org/2000/svg" width="300" height="40">{}</svg>'
    text = '<text y="20" font-family="Libertinus Serif">Marta Okafor</text>'
    study.write("paper/plot.svg", picture.format(text))
    study.add("![A plot.](plot.svg)")
    study.yes("accept", "untraced-figure", "--reason", "a drawing")
    study.pass_gates()
    assert study.typed("y", "release", "--anonymous") == 1
    assert "would still show “Marta Okafor”" in study.out


def test_status_and_export_agree_on_whether_it_was_released(study):
    study.pass_gates()
    study.yes("release")
    study.ok("export", "word")
    assert "draft" not in study.out
    study.yes("reject", "G3", "--reason", "a second look")
    study.yes("approve", "G3")
    assert "Next: run `claimlock release`" in study.out
    study.ok("export", "word")
    assert "marked as a draft" in study.out
