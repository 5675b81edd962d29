"""Traces a whole paper: its tables first, since they teach the names that its prose uses."""

import re
from collections.abc import Mapping
from types import MappingProxyType

from claimlock.checks.trace import Trace, Verdict
from claimlock.checks.tracer.facts import Facts
from claimlock.checks.tracer.gather import gather_facts
from claimlock.checks.tracer.grid import Entry, learn_aliases, trace_table
from claimlock.checks.tracer.names import Names
from claimlock.checks.tracer.prose import Item, trace_prose
from claimlock.checks.tracer.words import split_words
from claimlock.evidence.model import Evidence
from claimlock.manuscript.model import Paper, PaperTable, Passage

_PRECEDENCE = ("mismatch", "traced", "ambiguous", "unsupported", "exempt")


def trace_paper(
    paper: Paper, evidence: Evidence, aliases: Mapping[str, str] = MappingProxyType({})
) -> Trace:
    """`aliases` gives, for a name in the paper, the label that it has in the evidence."""
    facts = gather_facts(evidence)
    names = _names(paper, facts, aliases)
    verdicts: list[Verdict] = []
    tables = [(table, trace_table(table, names, {})) for table in paper.tables]
    for table, entries in tables:
        learn_aliases(entries, names)
        verdicts += [_verdict(entry, table, facts) for entry in entries]
    verdicts += [_verdict(item, item.passage, facts) for item in trace_prose(paper, names)]
    return Trace(_once_each(verdicts, paper), [], bool(len(facts)))


def _names(paper: Paper, facts: Facts, aliases: Mapping[str, str]) -> Names:
    texts = [passage.text for passage in paper.passages]
    texts += [cell.text for table in paper.tables for row in table.rows for cell in row]
    macros = {piece.macro for text in texts for piece in text.pieces}
    plain = [*(text.plain for text in texts), *macros]
    names = Names(facts, (word.stem for text in plain for word in split_words(text)))
    for alias, label in aliases.items():
        for name, known in enumerate(facts.labels):
            if label.lower() in (known.lower(), known.lower().rpartition("=")[2]):
                names.learn(name, alias)
    return names


def _verdict(number: Item | Entry, where: Passage | PaperTable, facts: Facts) -> Verdict:
    outcome, numeral = number.outcome, number.reading.numeral
    cell = (number.row, number.column) if isinstance(number, Entry) else None
    doubtful = outcome.status in ("ambiguous", "unsupported")
    if number.query is None or (
        doubtful
        and number.excuse
        and not (
            outcome.named
            and outcome.status == "ambiguous"
            and numeral.digits > 1
            and number.excuse == "setting"
        )
    ):
        return Verdict(numeral, where, "exempt", number.excuse, cell=cell)
    candidates = tuple(option.candidate(facts) for option in outcome.options)
    expected = numeral.render(candidates[0].value) if outcome.status == "mismatch" else None
    weight = (
        0.1
        + 0.1 * min(numeral.digits, 3)
        + 0.2 * outcome.named
        + 0.15 * (outcome.status == "ambiguous")
    )
    weight += 0.25 * bool(re.search(r"(?i)abstract|conclu", " ".join(where.section)))
    return Verdict(
        numeral,
        where,
        outcome.status,
        outcome.reason,
        candidates,
        expected,
        outcome.cut_off,
        weight,
        cell,
    )


def _once_each(verdicts: list[Verdict], paper: Paper) -> list[Verdict]:
    """One verdict for each numeral in the source, in the order of the files."""
    order = {source: at for at, source in enumerate(paper.sources)}
    kept: dict[tuple[int, int], Verdict] = {}
    for verdict in sorted(verdicts, key=lambda verdict: _PRECEDENCE.index(verdict.status)):
        span = verdict.numeral.span
        kept.setdefault((order.setdefault(span.source, len(order)), span.start), verdict)
    return [kept[place] for place in sorted(kept)]
