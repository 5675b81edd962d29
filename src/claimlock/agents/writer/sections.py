"""The whole paper in plain words. It is the draft of `--model none`, and a model starts from it."""

import re
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace

from claimlock.agents.writer import exhibits, outcomes
from claimlock.agents.writer.admitted import with_labels
from claimlock.agents.writer.audit import Audit, Materials, cited_keys
from claimlock.agents.writer.blueprint import Blueprint, Claim
from claimlock.agents.writer.brief import Role
from claimlock.agents.writer.contrasts import Contrast
from claimlock.agents.writer.coverage import covers, topic_of
from claimlock.agents.writer.findings import graded
from claimlock.agents.writer.names import is_number
from claimlock.agents.writer.notes import as_paragraphs, as_sentence, is_addressed
from claimlock.agents.writer.planned import is_planned
from claimlock.agents.writer.prose import (
    Cite,
    Draft,
    Figure,
    Gap,
    Grounding,
    Paragraph,
    Part,
    Ref,
    Section,
    Sentence,
    Table,
    in_series,
    sentence,
    words_of,
)
from claimlock.agents.writer.study import Measure
from claimlock.agents.writer.words import capitalised, listing, terms

MAX_SOURCES = 12
MAX_PLOTS = 3
_LONG_PARAGRAPH = 6
_BACK_MATTER: dict[Role, str] = {
    "ethics": "Ethics statement",
    "funding": "Funding and acknowledgements",
    "interests": "Competing interests",
}


def plain_draft(blueprint: Blueprint, materials: Materials, audit: Audit) -> Draft:
    brief = materials.brief
    measures = tuple(dict.fromkeys(m for claim in blueprint.claims for m in claim.measures))
    proposal = audit.route == "proposal"
    supplied = list(exhibits.supplied_figures(materials))
    # The author's plot of a reported quantity stands in for ours. Other figures are of the method.
    name = materials.facts.study.metric_name
    reported = {name(measure.metric) for measure in measures}
    plots = {name(f.quantity): f for f in reversed(supplied) if name(f.quantity) in reported - {""}}
    others = [figure for figure in supplied if figure not in plots.values()]
    sections = [
        Section("Abstract", _blocks([_abstract(blueprint, materials, audit)], "summary", measures)),
        Section("Introduction", _introduction(blueprint, materials, audit, measures)),
        Section("Related work", _blocks(_related(materials, audit), "sources")),
        Section(
            "Proposed method" if proposal else "Methods",
            _methods(blueprint, materials, audit, others),
        ),
        *(
            _planned(blueprint, materials)
            if proposal
            else _results(blueprint, materials, audit, plots)
        ),
        *_closing(blueprint, materials, audit, measures),
        *_back_matter(blueprint, materials, audit),
    ]
    listed = (
        name.strip() for note in brief.of("authors") for name in re.split(r"[;,]| and ", note.text)
    )
    draft = Draft(blueprint.title, tuple(filter(None, listed)), blueprint.keywords, tuple(sections))
    draft = with_labels(draft, blueprint, materials)
    kept = (each for each in draft.sections if each.blocks or each.heading == "Results")
    return replace(draft, sections=tuple(kept))


def _unplanned(blueprint: Blueprint) -> list[Claim]:
    """What a planned comparison amounts to is said by its label."""
    return [claim for claim in blueprint.claims if not is_planned(claim.finding)]


def _blocks(
    paragraphs: Iterable[Sequence[Sentence]],
    grounding: Grounding,
    measures: tuple[Measure, ...] = (),
) -> tuple[Paragraph, ...]:
    return tuple(Paragraph(tuple(said), grounding, measures) for said in paragraphs if said)


def _abstract(blueprint: Blueprint, materials: Materials, audit: Audit) -> list[Sentence]:
    background = (
        as_sentence(note, materials, audit) for note in materials.brief.of("background")[:1]
    )
    opening = [
        said
        for said in map(_uncited, (*background, *blueprint.question[:1]))
        if all(isinstance(p, str) for p in said)
    ]
    if audit.route == "proposal":
        state = "This paper proposes a study that has not been run, and reports no result"
        if materials.admission and any(t.state == "rejected" for t in materials.admission.trials):
            state = "No result of this study could be admitted, so this paper reports none"
        return [*opening, sentence(state)]
    leads: dict[str, Sentence] = {}
    # A planned study is summed up by its planned claims.
    for claim in () if any(is_planned(c.finding) for c in blueprint.claims) else blueprint.claims:
        leads.setdefault(claim.finding.contrast.series.metric, claim.finding.lead)
    spread = [said for said in blueprint.notation[:1] if "±" in words_of(said)]
    # One data set must not speak for the others where they disagree.
    mixed = [
        each
        for each in outcomes.outcomes(_unplanned(blueprint))
        if len(each.signs) > 1
        and each.contrast.series.metric in list(leads)[:3]
        and len({tuple(x for _, x in case if not is_number(x)) for case in each.cases}) > 1
    ]
    cautions = outcomes.verdicts(mixed[:2], materials.facts)
    return [*opening, *blueprint.design, *spread, *list(leads.values())[:3], *cautions]


def _uncited(said: Sentence) -> Sentence:
    """An abstract cites nothing. A cited number needs its source, so that statement stays out."""
    kept = [part for part in said if not isinstance(part, Cite) or part.in_text]
    if len(kept) == len(said) or re.search(r"(?<![\w-])\d", words_of(said)):
        return said
    if not all(isinstance(part, str) for part in kept):
        return said
    return sentence(re.sub(r" +(?=[ ,.;])", "", words_of(tuple(kept))))


def _introduction(
    blueprint: Blueprint, materials: Materials, audit: Audit, measures: tuple[Measure, ...]
) -> tuple[Paragraph, ...]:
    background = as_paragraphs(materials.brief.of("background"), materials, audit)
    if not background and not blueprint.question:
        background = [[(Gap("the motivation and the question of the study, from the brief"),)]]
    aims = [*blueprint.question, *blueprint.design]
    if audit.route == "proposal":
        aims.append(
            sentence("We set out the method and the results that the study is planned to report")
        )
    if len(blueprint.contributions) < 2:
        aims += blueprint.contributions
        return _blocks(background, "sources") + _blocks([aims], "summary", measures)
    return (
        *_blocks(background, "sources"),
        *_blocks([aims], "summary", measures),
        Paragraph((("Our contributions are as follows:",),), "fixed"),
        Paragraph(blueprint.contributions, "summary", measures, listed=True),
    )


def _related(materials: Materials, audit: Audit) -> list[list[Sentence]]:
    brief, entries = materials.brief, materials.sources.entries
    cited = {key for note in brief.notes for _, keys in cited_keys(note.text) for key in keys}
    said: list[Sentence] = []
    for note in brief.of("related"):
        if not (subject := topic_of(note)):
            said.append(as_sentence(note, materials, audit))
            continue
        about = [key for key, entry in entries.items() if covers(entry, subject)]
        cited.update(about[:4])
        said.append(
            sentence(f"On “{subject}”, see ", Cite(tuple(about[:4])))
            if about
            else (Gap(f"a source on “{subject}”"),)
        )
    topics = terms(brief.said())
    rest = [entry for key, entry in entries.items() if key not in cited]
    # There is no quota: a source that shares no word with the brief is not called related.
    rest = [entry for entry in rest if terms(f"{entry.title} {entry.abstract}") & topics]
    rest = sorted(rest, key=lambda entry: -len(terms(entry.title) & topics))[:MAX_SOURCES]
    works: list[list[Part]] = [
        [
            f"“{e.title}” " if e.title and not is_addressed(e.title) else "a further study ",
            Cite((e.key,)),
        ]
        for e in sorted(rest, key=lambda entry: entry.year or 0)
    ]
    leads = [
        "Earlier work on this subject includes ",
        "Also relevant is the work reported in ",
        "Further background is given in ",
    ]
    for turn, at in enumerate(range(0, len(works), 3)):
        said.append(sentence(leads[(turn + bool(cited)) % 3], *in_series(works[at : at + 3])))
    return [
        said if said or cited else [(Gap("sources for the related work; add them to sources.bib"),)]
    ]


def _methods(
    blueprint: Blueprint, materials: Materials, audit: Audit, figures: list[Figure]
) -> tuple[Paragraph | Figure, ...]:
    noted = as_paragraphs(materials.brief.of("method"), materials, audit)
    shown = (
        [sentence("See also ", *in_series([[Ref(f.label)] for f in figures]))] if figures else []
    )
    return (
        *_blocks(noted or [[(Gap("a description of the method, from the brief"),)]], "brief"),
        *_blocks([[*blueprint.notation, *shown]], "fixed"),
        *figures,
    )


def _results(
    blueprint: Blueprint, materials: Materials, audit: Audit, plots: dict[str, Figure]
) -> Iterator[Section]:
    facts, study = materials.facts, materials.facts.study
    by_metric: dict[str, list[Claim]] = {}
    by_table: dict[object, list[Contrast]] = {}
    for claim in blueprint.claims:
        series = claim.finding.contrast.series
        by_metric.setdefault(study.metric_name(series.metric), []).append(claim)
        by_table.setdefault((series.block, *series.dimensions), []).append(claim.finding.contrast)
    tables: list[Table] = []
    pointers: list[list[Part]] = []
    for contrasts in by_table.values():
        columns = list(dict.fromkeys(contrast.series for contrast in contrasts))
        for at in range(0, len(columns), exhibits.MAX_COLUMNS):
            shown = columns[at : at + exhibits.MAX_COLUMNS]
            label = f"tbl:results-{len(tables) + 1}"
            if table := exhibits.results_table(
                [c for c in contrasts if c.series in shown], facts, label
            ):
                tables.append(table)
                metrics = listing([study.metric_name(series.metric) for series in shown])
                pointers.append([Ref(label), f" gives {metrics}"])
    ending = " for each condition" * (len(pointers) == 1)
    overview = [sentence(*in_series(pointers), ending)] if pointers else []
    yield Section("Results", (*_blocks([overview], "fixed"), *tables))
    for number, (metric, claims) in enumerate(by_metric.items(), 1):
        plot = plots.get(metric) or (
            exhibits.results_plot(claims[0].finding.contrast, facts, f"fig:results-{number}")
            if number <= MAX_PLOTS
            else None
        )
        blocks: list[Paragraph | Figure] = []
        for claim in claims:
            said = list(claim.sentences)
            if plot and claim is claims[0]:
                varies = "varies" if graded("", metric).startswith("a ") else "vary"
                said.insert(
                    0,
                    sentence(
                        Ref(plot.label), f" shows how {metric} {varies} across the conditions"
                    ),
                )
            size = -(-len(said) // -(-len(said) // _LONG_PARAGRAPH))
            blocks += _blocks(
                (said[at : at + size] for at in range(0, len(said), size)), "facts", claim.measures
            )
        yield Section(
            capitalised(metric) if len(by_metric) > 1 else "", (*blocks, *filter(None, [plot])), 2
        )
    if gaps := _gaps(blueprint, audit):
        lead = sentence("The following could not be settled from the result files")
        blocks = [Paragraph((lead,), "fixed"), Paragraph(tuple(gaps), "fixed", listed=True)]
        yield Section("Open items" if len(by_metric) > 1 else "", tuple(blocks), 2)


def _gaps(blueprint: Blueprint, audit: Audit) -> list[Sentence]:
    """What is missing, and the doubts that have no sentence of the brief to stand in for."""
    needed = [*blueprint.missing]
    needed += [d.needed for d in audit.doubts if d.note is None or d.note.role in ("ask", "title")]
    return [(Gap(each),) for each in dict.fromkeys(needed)]


def _planned(blueprint: Blueprint, materials: Materials) -> Iterator[Section]:
    claims = materials.admission.plan.claim if materials.admission else []
    name = materials.facts.study.metric_name
    compared = [f"{name(c.metric)} of {c.method} against {c.baseline}" for c in claims if c.method]
    planned = blueprint.missing or compared or ("the main outcome of the study",)
    rows = tuple(
        (capitalised(what.removeprefix("an answer to ").strip("“”")), "") for what in planned
    )
    table = Table(
        "tbl:planned",
        sentence("Planned results. The cells stay empty until the study is run"),
        ("Planned result", "Value"),
        rows,
    )
    lead = sentence(
        "No result is available yet; ", Ref(table.label), " lists those that the study will report"
    )
    gaps = Paragraph(tuple((Gap(what),) for what in planned), "fixed", listed=True)
    yield Section("Planned results", (Paragraph((lead,), "fixed"), table, *[gaps] * (not claims)))


def _closing(
    blueprint: Blueprint, materials: Materials, audit: Audit, measures: tuple[Measure, ...]
) -> Iterator[Section]:
    facts = materials.facts
    own = [as_sentence(note, materials, audit) for note in materials.brief.of("limitation")]
    if audit.route == "proposal":
        yield Section("Limitations", _blocks([own], "brief"))
        ending = sentence(
            "The study remains to be carried out, and until then we draw no conclusion"
        )
        yield Section("Conclusion", _blocks([[ending]], "fixed"))
        return
    claims = _unplanned(blueprint)
    found = outcomes.outcomes(claims)
    meaning = _blocks([list(outcomes.interpretation(found, facts))], "interpretation", measures)
    limits = _blocks([[*own, *outcomes.limits(found, blueprint.claims, facts)]], "brief")
    yield Section("Discussion", meaning + limits)
    verdicts = list(outcomes.verdicts(found, facts))
    verdicts = verdicts or [claim.finding.lead for claim in claims[:2]]
    remaining = [sentence("The items marked as open in the results still need evidence")] * bool(
        _gaps(blueprint, audit)
    )
    yield Section("Conclusion", _blocks([[*verdicts, *remaining]], "summary", measures))


def _back_matter(blueprint: Blueprint, materials: Materials, audit: Audit) -> Iterator[Section]:
    brief = materials.brief
    available = [as_sentence(note, materials, audit) for note in brief.of("availability")]
    if blueprint.claims and not available:
        available = [
            sentence("The result files behind the reported values are kept with this manuscript")
        ]
    yield Section("Data availability", _blocks([available], "fixed"), numbered=False)
    for role, heading in _BACK_MATTER.items():
        said = [as_sentence(note, materials, audit) for note in brief.of(role)]
        yield Section(heading, _blocks([said], "fixed"), numbered=False)
