from collections.abc import Iterator

from claimlock.checks.registry import rule
from claimlock.checks.statistics import (
    ALPHA,
    ReportedTest,
    find_tests,
    says_corrected,
    says_one_tailed,
    texts_of,
)
from claimlock.checks.trace import Trace
from claimlock.core.findings import Finding
from claimlock.manuscript.model import Paper
from claimlock.manuscript.text import Text


@rule(severity="error")
def inconsistent_statistic(paper: Paper, trace: Trace) -> Iterator[Finding]:
    """A p-value does not follow from the test statistic and degrees of freedom beside it.

    Flagged: "t(44) = -2.31, p = .26", where p is about .026. The t, F, χ², r, z and Q tests are
    recomputed, with room for the rounding of both numbers.

    Not flagged: a p-value that fits one-tailed, if the paper speaks of one-tailed tests, or one
    that its sentence calls corrected. If a correction that could explain it is named elsewhere in
    the paper, the finding is only a note.
    """
    suspects = [text for text in texts_of(paper) if any(map(_is_unexplained, find_tests(text)))]
    if not suspects:
        return
    said = [text.plain for text in texts_of(paper)]
    context = " ".join(each for each in said if says_one_tailed(each) or says_corrected(each))
    for text in suspects:
        for alone, test in zip(find_tests(text), find_tests(text, context=context), strict=True):
            if _is_unexplained(alone) and not test.consistent:
                yield _finding(text, test)


def _is_unexplained(test: ReportedTest) -> bool:
    return not test.consistent and not test.adjusted


def _finding(text: Text, test: ReportedTest) -> Finding:
    span = text.span(*test.p_at)
    written = text.plain[slice(*test.p_at)]
    said = written if written.startswith("n") else f"p {test.p_relation} {written}"
    statistic = text.plain[test.at[0] : test.statistic_at[1]]
    gives = f"p ≈ {test.computed:.2g}" if test.computed > 1e-300 else "p < 1e-300"
    message = f"the paper says {said}, but {statistic} gives {gives}"
    if test.p == 0:
        advice = f"write {'p < .001' if test.computed < 0.001 else gives}"
        return Finding(span, f"a p-value is never 0: {statistic} gives {gives}", advice, weight=0.3)
    if test.adjusted:
        advice = "if the correction that the paper describes applies here, say so beside the value"
        return Finding(span, message, advice, weight=0.2, severity="note")
    advice = (
        "check the three numbers against the test's output; if p is one-tailed or corrected, say so"
    )
    if test.decision_changes:
        return Finding(span, f"{message}, which changes the decision at {ALPHA}", advice, weight=1)
    return Finding(span, message, advice, weight=0.6)
