"""Traces a whole paper: its tables first, since they teach the names that its prose uses."""

from collections.abc import Mapping
from dataclasses import replace
from types import MappingProxyType

from claimlock.checks.trace import Trace, Verdict
from claimlock.checks.tracer.cells import Entry
from claimlock.checks.tracer.echoes import summary_echoes, table_echoes
from claimlock.checks.tracer.gather import gather_facts
from claimlock.checks.tracer.grid import common_names, learn_aliases, trace_table
from claimlock.checks.tracer.items import Item
from claimlock.checks.tracer.names import Names
from claimlock.checks.tracer.own_name import learn_own_name
from claimlock.checks.tracer.prose import trace_prose
from claimlock.checks.tracer.statements import find_statements, has_usual_level
from claimlock.checks.tracer.support import facts_of
from claimlock.checks.tracer.verdicts import backwards, once_each, verdict_of, with_echo, wrong_way
from claimlock.checks.tracer.vocabulary import read_vocabulary
from claimlock.core.memo import Memo
from claimlock.evidence.model import Evidence
from claimlock.manuscript.model import Paper


def trace_paper(
    paper: Paper,
    evidence: Evidence,
    aliases: Mapping[str, str] = MappingProxyType({}),
    memo: Memo | None = None,
) -> Trace:
    """`aliases` gives, for a name in the paper, the label that it has in the evidence."""
    memo = memo or Memo()
    facts, vocabulary = gather_facts(_apart_from(paper, evidence), memo), read_vocabulary(paper)
    names = Names(facts, vocabulary)
    for alias, label in aliases.items():
        for name, known in enumerate(facts.labels):
            if label.lower() in (known.lower(), known.lower().rpartition("=")[2]):
                names.learn(name, alias)

    verdicts: dict[Item | Entry, Verdict] = {}
    tables = [(table, trace_table(table, names)) for table in paper.tables]
    for table, entries in tables:
        learn_aliases(entries, names)
        verdicts |= {entry: verdict_of(entry, table, facts) for entry in entries}
    cells = [entry for _, entries in tables for entry in entries]
    facts.favour(fact for cell in cells for fact in facts_of(cell.outcome)[:1])
    learn_own_name(paper, names)
    common = {table.label: common_names(entries) for table, entries in tables}
    items = trace_prose(paper, names, common, [cell.outcome for cell in cells])
    verdicts |= {item: verdict_of(item, item.passage, facts) for item in items}

    echoes = table_echoes(paper, tables, items, vocabulary, memo)
    repeated = [pair for pair in summary_echoes(items, cells) if pair[0] not in echoes]
    for item, echo in (*echoes.items(), *repeated):
        verdicts[item] = with_echo(verdicts[item], echo, verdicts[echo.source], evidence.root)

    usual = has_usual_level(paper)
    statements = [found for each in paper.passages for found in find_statements(each, names, usual)]
    statements += filter(None, (backwards(item, verdicts[item]) for item in items))
    statements += wrong_way(items)
    return Trace(once_each(list(verdicts.values()), paper), statements, bool(len(facts)))


def _apart_from(paper: Paper, evidence: Evidence) -> Evidence:
    """A LaTeX table that the paper includes from among its results cannot vouch for itself."""
    own = {source.path.resolve() for source in paper.sources}
    files = {
        f for f in evidence.hashes if f.endswith(".tex") and (evidence.root / f).resolve() in own
    }
    return replace(
        evidence,
        tables=[table for table in evidence.tables if table.file not in files],
        leaves=[leaf for leaf in evidence.leaves if leaf.file not in files],
        hashes={file: digest for file, digest in evidence.hashes.items() if file not in files},
    )
