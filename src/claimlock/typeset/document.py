"""Brings a manuscript's syntax tree into the one shape that both writers take.

Afterwards the only raw markup is what the writers add. Their own cases are spans, by class:
`tbd`, `page` (a break), `equation` (with its label) and `reference` (with `to` and `word`).
"""

import re

from claimlock.typeset.pandoc import (
    SPACES,
    Job,
    Node,
    find,
    node,
    parse,
    plain_text,
    rewrite,
    rewrite_runs,
)

MARKDOWN = "markdown-auto_identifiers-example_lists"
_METADATA = ("title", "subtitle", "author", "date", "abstract", "keywords", "bibliography")
_WORDS = {"fig": "Figure", "tbl": "Table", "tab": "Table", "sec": "Section", "eq": "Equation"}
_NAMED_ALREADY = re.compile(r"\b(fig(ure)?|table|sec(tion)?|eq(uation|n)?|appendix)s?\.?\s$", re.I)
_LABEL = re.compile(r"\{#([\w:.-]+)\}")
_UNNUMBERED = re.compile(r"abstract|acknowledge?ments?|references|bibliography", re.IGNORECASE)
_DEFINITION = re.compile(r"\s*\\((re)?newcommand|providecommand|def|DeclareMathOperator)\b")
_NEW_PAGE = re.compile(r"\\(?:newpage|clearpage|cleardoublepage|pagebreak)\b(?:\[\d\]|\{\})?")
_LAYOUT = re.compile(
    rf"{_NEW_PAGE.pattern}"
    r"|\\(?:[vh]space|addvspace|[Nn]eedspace|enlargethispage|(?:this)?pagestyle)\*?\s*\{[^{}]*\}"
    r"|\\(?:(?:small|med|big)skip|[vh]fill|(?:no)?indent|centering|raggedright|nopagebreak"
    r"|FloatBarrier)\b(?:\{\})?"
)


def prepare(job: Job, document: Node) -> Node:
    document["meta"] = {k: v for k, v in document["meta"].items() if k in _METADATA}
    document["blocks"] = [each for block in document["blocks"] for each in _with_break(block)]
    document = rewrite(document, lambda item: _without_raw(job, item))
    _tidy_headings(document)
    document = rewrite(document, _with_label)
    document = rewrite_runs(document, _with_equations)
    document = rewrite_runs(document, _with_references)
    document = rewrite_runs(document, _with_placeholders)
    return _with_checked_references(job, document)


def span(kind: str, content: list[Node], label: str = "", **attributes: str) -> Node:
    return node("Span", [[label, [f"claimlock-{kind}"], [*map(list, attributes.items())]], content])


def span_kind(item: Node) -> str:
    classes = item["c"][0][1] if item["t"] == "Span" else []
    return str(classes[0]).partition("claimlock-")[2] if classes else ""


def _with_break(block: Node) -> list[Node]:
    """For the outermost blocks only, since a page cannot end inside a table or a note."""
    if block["t"] == "RawBlock" and block["c"][0] in ("tex", "latex"):
        code = block["c"][1]
        if _NEW_PAGE.search(code) and not _LAYOUT.sub("", code).strip():
            return [node("Para", [span("page", [])])]
    return [block]


def _without_raw(job: Job, item: Node) -> list[Node] | None:
    """Raw LaTeX is converted where pandoc can. Whatever else is raw is printed, never run."""
    if item["t"] not in ("RawInline", "RawBlock"):
        return None
    language, code = item["c"]
    is_block = item["t"] == "RawBlock"
    if code.startswith("<!--") or _DEFINITION.match(code):
        return []
    if re.fullmatch(r"<br\s*/?>", code) and not is_block:
        return [{"t": "LineBreak"}]
    if language in ("tex", "latex"):
        if not (content := _LAYOUT.sub("", code)).strip():
            return []  # the template does the spacing
        parsed = parse(job, content, "latex+raw_tex-auto_identifiers")
        blocks: list[Node] = rewrite(parsed["blocks"], _raw_reference)
        if blocks and not any(find(blocks, "RawInline", "RawBlock")):
            if is_block:
                return blocks
            if [block["t"] for block in blocks] == ["Para"]:
                return list(blocks[0]["c"])
    job.notes.append(f"raw markup is printed as text: {' '.join(code.split())[:60]}")
    return [node("CodeBlock" if is_block else "Code", [["", [], []], code])]


def _raw_reference(item: Node) -> list[Node] | None:
    if item["t"] == "Cite":
        return [node("Cite", [item["c"][0], []])]
    if item["t"] == "RawInline" and (ref := re.fullmatch(r"\\(?:eq)?ref\{(.+)\}", item["c"][1])):
        return [span("reference", [], to=ref[1], word="")]
    return None


def _tidy_headings(document: Node) -> None:
    blocks, meta = document["blocks"], document["meta"]
    tops = [heading for heading in find(blocks, "Header") if heading["c"][0] == 1]
    if "title" not in meta and len(tops) == 1 and blocks[0] is tops[0]:
        meta["title"] = node("MetaInlines", blocks.pop(0)["c"][2])
    headings = list(find(blocks, "Header"))
    highest = min((heading["c"][0] for heading in headings), default=1)
    for heading in headings:
        heading["c"][0] -= highest - 1
        if _UNNUMBERED.fullmatch(plain_text(heading)):
            heading["c"][1][1] = ["unnumbered"]
    # The writers head the list of references themselves.
    if blocks and blocks[-1]["t"] == "Div" and blocks[-1]["c"] == [["refs", [], []], []]:
        blocks.pop()
    ends_in_heading = blocks and blocks[-1]["t"] == "Header"
    if ends_in_heading and plain_text(blocks[-1]).lower() in ("references", "bibliography"):
        blocks.pop()


def _with_label(item: Node) -> list[Node] | None:
    if item["t"] == "Table" and item["c"][1][1]:
        caption = item["c"][1][1][-1]["c"]
        if caption and (label := _LABEL.fullmatch(plain_text(caption[-1]))):
            item["c"][0][0] = label[1]
            caption.pop()
    if item["t"] == "Div" and [block["t"] for block in item["c"][1]] == ["Table"]:
        table = item["c"][1][0]
        table["c"][0][0] = table["c"][0][0] or item["c"][0][0]
        return [table]
    if item["t"] == "Link" and (to := dict(item["c"][0][2]).get("reference")):
        by_name = "label" in dict(item["c"][0][2]).get("reference-type", "")
        word = _WORDS.get(to.partition(":")[0], "") if by_name else ""
        return [span("reference", [], to=to, word=word)]
    return None


def _with_equations(run: list[Node]) -> list[Node]:
    result: list[Node] = []
    for item in run:
        if item["t"] == "Math" and (inner := re.search(r"\\label\{([^}]*)\}", item["c"][1])):
            item["c"][1] = re.sub(r"\\label\{[^}]*\}", "", item["c"][1])
            item = span("equation", [item], inner[1])
        elif item["t"] == "Str" and (label := _LABEL.match(item["c"])):
            at = -2 if len(result) > 1 and result[-1]["t"] in SPACES else -1
            if result and result[at]["t"] == "Math":
                result[at:] = [span("equation", [result[at]], label[1])]
                item = node("Str", item["c"][label.end() :])
        result.append(item)
    return result


def _with_references(run: list[Node]) -> list[Node]:
    result: list[Node] = []
    for item in run:
        citations = item["c"][0] if item["t"] == "Cite" else []
        named = [re.fullmatch(r"(\w+)(:.+)", citation["citationId"]) for citation in citations]
        labels = [(m[1].lower(), m[2]) for m in named if m and m[1].lower() in _WORDS]
        if not labels or len(labels) < len(citations):
            result.append(item)
            continue
        bare = _NAMED_ALREADY.search(plain_text(result[-2:]))
        for index, (citation, (kind, name)) in enumerate(zip(citations, labels, strict=True)):
            if index:
                result.append(node("Str", " and " if index == len(labels) - 1 else ", "))
            if citation["citationPrefix"]:
                result += [*citation["citationPrefix"], {"t": "Space"}]
            word = "" if bare or citation["citationMode"]["t"] == "SuppressAuthor" else _WORDS[kind]
            result += [span("reference", [], to=kind + name, word=word)]
            result += citation["citationSuffix"]
    return result


def _with_placeholders(run: list[Node]) -> list[Node]:
    if not any(item["t"] == "Str" and "[TBD" in item["c"] for item in run):
        return run
    result: list[Node] = []
    start = depth = 0
    for item in run:
        if item["t"] != "Str":
            result.append(item)
            continue
        for piece in filter(None, re.split(r"(\[TBD|[\[\]])", item["c"])):
            if piece == "[TBD" and not depth:
                start, depth = len(result), 1
            elif depth and piece[0] in "[]":
                depth += 1 if piece[0] == "[" else -1
                if not depth:
                    result[start:] = [span("tbd", result[start + 1 :])]
                    continue
            result.append(node("Str", piece))
    return result


def _with_checked_references(job: Job, document: Node) -> Node:
    labels: set[str] = set()
    for item in find(document, "Header", "Figure", "Table", "Span"):
        label, classes, _ = attributes = item["c"][item["t"] == "Header"]
        if not label or (item["t"] == "Span" and not span_kind(item)):
            continue
        if label in labels:
            job.fault(f"the label `{label}` is given twice", f"#{label}", "rename one")
            attributes[0] = ""
        if "unnumbered" not in classes:
            labels.add(label)

    def checked(item: Node) -> list[Node] | None:
        if span_kind(item) != "reference" or (to := dict(item["c"][0][2])["to"]) in labels:
            return None
        job.fault(f"`{to}` refers to nothing that has a number", to, f"label it with {{#{to}}}")
        return [node("Str", "??")]

    result: Node = rewrite(document, checked)
    return result
