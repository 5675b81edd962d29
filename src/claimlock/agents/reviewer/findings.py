"""The checker's findings, as weaknesses of a review."""

from collections.abc import Iterable, Iterator, Sequence

from claimlock.agents.reviewer.model import CHECKER, Weakness
from claimlock.core.findings import Finding
from claimlock.core.spans import Span
from claimlock.gates.sections import Sections
from claimlock.manuscript.model import Paper


def from_findings(findings: Iterable[Finding], papers: Sequence[Paper]) -> Iterator[Weakness]:
    """Errors are major and warnings minor. A note is no weakness."""
    sections = Sections(papers)
    sentences = [p.text.span() for paper in papers for p in paper.passages if p.text.plain]
    for finding in (each for each in findings if each.severity != "note"):
        span = _around(finding.span, sentences)
        yield Weakness(
            finding.message + (f" ({finding.label})" if finding.label else ""),
            "major" if finding.severity == "error" else "minor",
            "execution",
            span.text,
            span.source.path,
            span.line,
            f"`claimlock check` no longer reports {finding.rule} here",
            finding.help,
            CHECKER,
            finding.rule,
            sections.quote(finding.span),
        )


def _around(span: Span, sentences: Sequence[Span]) -> Span:
    """As much of its sentence as stands on its line, so that `line` is the finding's own."""
    source = span.source
    start = source.line_starts[span.line - 1]
    end = start + len(source.line_text(span.line))
    for each in sentences:
        if each.source is source and each.start <= span.start <= each.end:
            start, end = max(start, each.start), min(end, max(each.end, span.end))
            break
    text = source.text[start:end]
    return Span(source, end - len(text.lstrip()), start + len(text.rstrip()))
