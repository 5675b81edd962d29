"""How firmly the words tie a number to one fact, and whether they tie it to another."""

import re

from claimlock.checks.tracer.facts import Fact, Facts, Over
from claimlock.checks.tracer.labels import Stat, is_replicate, read_label
from claimlock.checks.tracer.query import Option, Query
from claimlock.checks.tracer.reading import Reading


def is_contradicted(facts: Facts, query: Query, option: Option) -> bool:
    """Whether the words name a rival of one of the option's labels more plainly than that label."""
    if option.step < 0 or option.backwards:
        return option.backwards
    if (
        query.foreign
        and measure_strength(facts, query, option) < 0.3
        and read_label(facts[option.facts[0]].measure)[1]
    ):
        return True
    fact, reading = facts[option.facts[0]], query.reading
    if option.is_direct and reading.symbol and facts.unfit_for(reading.symbol)[option.facts[0]]:
        return True
    if strays_from_head(facts, query, option):
        return True
    if (
        fact.over
        and fact.stat in (Stat.MIN, Stat.MAX)
        and reading.head
        and reading.cues in ({Stat.LOW}, {Stat.Q1})
    ):
        return True  # a range that is called an interval
    if option.is_direct and not query.in_table and _is_unasked(fact, reading):
        return True
    if reading.numeral.written == "1" and not reading.unit and 0.5 <= option.value < 0.9:
        return True  # any middling score rounds to 1
    usual = query.stat_support if query.in_table and fact.over else {}
    if usual and max(usual.values()) >= 0.75 and fact.stat not in usual:
        return True  # a mean in a column of medians
    own = fact.names | facts[option.facts[:2][-1]].names
    plain = query.plainly_named
    spelled_out = any(said > 1 and name not in own for name, said in plain.items())
    if (spelled_out and not any(plain.get(name, 0) > 1 for name in own)) or _is_other_measure(
        facts, query, option, plain
    ):
        return True
    others = [(facts.facets[name], name) for name in plain if name not in own]
    for at, (slot, name) in enumerate(fact.slots if others else ()):
        # A flag's name is a measure too, and no measure is a rival of a row.
        mask = facts.facets[name] & (-1 if slot.role == "measure" else ~facts.measure_facets)
        rivals = [other for facets, other in others if facets & mask]
        if rivals and slot.role == "path" and _is_only_there(facts, query, option.facts[0], at):
            rivals = [other for other in rivals if query.said.get(other, 0.0) >= 0.6]
        if slot.role == "measure" and reading.role == "freedom" and not option.is_direct:
            continue  # it is worked out from a count, whatever the test is called
        if not rivals or not (facts.nameable[name] or facts.labels[name].startswith("#")):
            continue
        names = {facts.names.item(fact, at) for fact in option.facts[:2]}
        mine = max(max(query.said.get(n, 0.0), query.support.get(n, 0.0) * 0.8) for n in names)
        if query.in_table and query.said.get(name, 0.0) >= 0.6:  # its own heading names it
            mine = max(mine, query.support.get(name, 0.0))
        for rival in rivals:
            # A measure is often called by a part of its name. A method called so is another method.
            loose = (
                n for n in own if n in facts.measures or n != name or query.said.get(n, 0) > 0.7
            )
            if plain[rival] > mine + 0.22 and not any(_share_words(query, rival, n) for n in loose):
                return True
    return False


def _is_unasked(fact: Fact, reading: Reading) -> bool:
    """Whether the fact is worked out in a way that the number's form rules out."""
    if fact.stat == Stat.SHARE and reading.role == "value" and not reading.unit:
        return not re.search(
            r"(?i)proportion|fraction|share|rate|prevalence|probab", reading.numeral.text.plain
        )
    if fact.stat == Stat.COUNT:
        return reading.numeral.before.endswith(("$", "£", "€"))
    return reading.role == "p" and (fact.over != Over.NOTHING or reading.numeral.value > 1)


def _is_only_there(facts: Facts, query: Query, fact: int, slot: int) -> bool:
    """Whether a named row is in just one of several files, whichever its neighbours are in."""
    rows = [name for each, name in facts[fact].slots if each.role == "row"]
    is_named = any(query.said.get(name, 0.0) > 0.9 for name in rows)
    return is_named and len(facts.siblings(fact, slot)) == 1


def strays_from_head(facts: Facts, query: Query, option: Option) -> bool:
    """Whether a spread or interval is of other data than the value that it follows."""
    fact = option.facts[0]
    if query.heads is None or not option.is_direct:
        return False
    if not facts[fact].over and not (facts[fact].stat == Stat.SHARE and query.heads):
        return (fact,) == query.heads or _is_of_other_row(facts, fact, query.heads)
    own = facts[fact].names
    return not any(facts[head].names == own for head in query.heads)


def _is_of_other_row(facts: Facts, part: int, heads: tuple[int, ...]) -> bool:
    """Whether a spread stands in the same file as the value before it, and yet not beside it."""
    own = facts[part]
    alike = [facts[head] for head in heads if facts[head].shape == own.shape]
    row = {name for name in own.conditions if read_label(facts.labels[name])[0] is Stat.PLAIN}
    return bool(alike) and not any(row <= head.names for head in alike)


def is_outranked(facts: Facts, query: Query, option: Option, top: Option) -> bool:
    """Whether the words fit `top`, and the option is a finer or coarser slice of its measure."""
    if top.chance < 3 * option.chance or top.is_direct != option.is_direct:
        return False
    fact, other = facts[option.facts[0]], facts[top.facts[0]]
    if fact.shape == other.shape or fact.family != other.family:
        return False
    if fact.measure != other.measure and not fact.stat == other.stat == Stat.COUNT:
        return False
    own, wanted = fact.conditions, other.conditions

    def is_tied(name: int) -> bool:
        return query.said.get(name, 0.0) >= 0.6 or query.support.get(name, 0.0) >= 0.7

    if other.over and not fact.over and other.stat in query.reading.cues and wanted <= own:
        # It is one of the rows whose summary the text asks for, unless the text names that row.
        return own == wanted or any(query.said.get(name, 0.0) < 0.9 for name in own - wanted)
    words = {w for name in fact.names for w in read_label(facts.labels[name])[1]}
    lost = [
        n
        for n in wanted - own
        if is_tied(n) and not words.issuperset(read_label(facts.labels[n])[1])
    ]
    added = [name for name in own - wanted if query.salience.get(name, 0.0) < 0.45]
    repeat = any(is_replicate(facts.labels[name].partition("=")[0]) for name in added)
    finer = (
        bool(added) and wanted <= own and (repeat or any(map(is_tied, wanted)) or len(added) > 1)
    )
    # A table's first look has only its headings to go by, and they may be new names.
    unsure = other.over == Over.CONDITIONS or (query.in_table and not query.support)
    return bool(lost) or (finer and (repeat or not unsure))


def _is_other_measure(facts: Facts, query: Query, option: Option, plain: dict[int, float]) -> bool:
    """Whether the number is plainly called a measure of another file, and hardly this one's."""
    fact = option.facts[0]
    measures = [
        name for slot, name in facts[fact].slots if slot.role == "measure" and facts.nameable[name]
    ]
    if (
        not measures
        or query.in_table
        or query.reading.role != "value"
        or query.reading.counts
        or not option.is_direct
    ):
        return False
    mine = max(query.said.get(name, 0.0) for name in measures)
    own = facts[fact].names
    return any(
        said > 0.85
        and said > mine + (0.3 if said > 0.98 else 0.45)
        and name in facts.quantities
        and name not in own
        and name in query.namings
        and query.namings[name].strength > 0.9
        and not any(_share_words(query, name, n) for n in own)
        for name, said in plain.items()
    )


def _share_words(query: Query, rival: int, name: int) -> bool:
    """Whether the words that name the rival are part of the name too: `loss` of `test loss`."""
    known = query.namings
    return (
        rival in known
        and name in known
        and set(known[rival].positions) <= set(known[name].positions)
    )


def _strength(query: Query, name: int) -> float:
    """How firmly a name is tied to the number. In prose, its neighbours can only suggest one."""
    support = query.support.get(name, 0.0)
    return max(
        query.said.get(name, 0.0), query.nearby.get(name, 0.0), support if support > 0.7 else 0.0
    )


def measure_strength(facts: Facts, query: Query, option: Option) -> float:
    fact = option.facts[0]
    slots = [(slot, name) for slot, name in facts[fact].slots if facts.nameable[name]]
    measures = [name for slot, name in slots if slot.role == "measure"]
    if (facts[fact].stat, query.reading.role) in ((Stat.P, "p"), (Stat.FREEDOM, "freedom")):
        return 1.0
    if query.reading.symbol and any(facts.labels[n] == query.reading.symbol for n in measures):
        return 1.0
    return max((_strength(query, name) for name in measures or [n for _, n in slots]), default=0.0)


def is_as_well_named(facts: Facts, query: Query, equal: list[Option], suspect: Option) -> bool:
    """Whether the sentence's own words fit a value equal to the number as well as the suspect."""

    def said(option: Option) -> float:
        names = {name for slot, name in facts[option.facts[0]].slots if slot.role != "path"}
        return sum(max(query.said.get(name, 0.0) - 0.5, 0.0) for name in names)

    fact = suspect.facts[0]
    alike = (
        option
        for option in equal
        if option.is_direct
        and facts[option.facts[0]].measure == facts[fact].measure
        and facts[option.facts[0]].family != facts[fact].family
        and (facts[option.facts[0]].stat, facts[option.facts[0]].over)
        == (facts[fact].stat, facts[fact].over)
    )
    return not query.in_table and (
        any(said(option) >= said(suspect) - 0.05 for option in alike)
        or any(_is_namesake(facts, query, o.facts[0], fact) for o in equal if o.is_direct)
    )


def _is_namesake(facts: Facts, query: Query, fact: int, suspect: int) -> bool:
    """Whether they differ only in a measure that the same words name: `score_pre`, `score_post`."""
    one, other = facts[fact], facts[suspect]
    own, rival = one.names - other.names, other.names - one.names
    return (
        (one.shape, one.stat, len(own), len(rival)) == (other.shape, other.stat, 1, 1)
        and own <= facts.measures
        and _share_words(query, min(rival), min(own))
    )


def is_one_of_many(facts: Facts, query: Query, option: Option) -> bool:
    """Whether only its value picks the option out of a long run of rows."""
    fact = option.facts[0]
    return not facts[fact].over and any(
        slot.role == "row"
        and name != slot.usual
        and query.salience.get(name, 0.0) < 0.3
        and len(facts.siblings(fact, at)) > 9
        for at, (slot, name) in enumerate(facts[fact].slots)
    )


def is_left_open(facts: Facts, query: Query, option: Option) -> bool:
    """Whether nothing in or around the sentence chooses the option among several like it."""
    return not query.in_table and any(
        slot.role != "measure"
        and name != slot.usual
        and query.salience.get(name, 0.0) < 0.25
        and len(facts.siblings(fact, at)) > 2
        for fact in option.facts[:2]
        for at, (slot, name) in enumerate(facts[fact].slots)
    )


def is_grounded(facts: Facts, query: Query, option: Option) -> bool:
    """Whether any words at all tie the number to the option. Equal values alone never do."""
    if option.step < 0 or option.facts[0] in query.series:
        return True
    names = [name for fact in option.facts[:2] for _, name in facts[fact].slots]
    tied = max((max(_strength(query, n), query.support.get(n, 0.0)) for n in names), default=0.0)
    fact, reading = option.facts[0], query.reading
    counted = facts.kinds[facts.kind[fact]].hint == "count" and option.is_direct
    unnamed = any(query.salience.get(name, 0.0) < 0.25 for name in facts[fact].group)
    if facts[fact].stat in (Stat.COUNT, Stat.SHARE) and unnamed and not query.in_table:
        return False  # any table has many groups to count
    whole = facts.values.item(fact).is_integer() or not option.is_direct or option.scale != 1
    if reading.counts and not (whole or query.in_table or reading.cues or reading.bound):
        return measure_strength(facts, query, option) >= 0.4  # 312.4 is no count of patients
    if counted and (Stat.COUNT in reading.cues or (reading.counts and reading.numeral.digits > 2)):
        return True
    if reading.role == "p" and facts[fact].stat == Stat.P and reading.numeral.digits > 1:
        return True
    if facts[fact].over == Over.CONDITIONS and facts[fact].stat != Stat.COUNT:
        # Nobody reports a summary across conditions without saying so, or of what.
        measures = (name for slot, name in facts[fact].slots if slot.role == "measure")
        agreed = (
            max((query.support.get(name, 0.0) for name in measures), default=0.0) * query.in_table
        )
        tied = min(tied, max(measure_strength(facts, query, option), agreed))
    if reading.numeral.digits == 1 and not (query.in_table or reading.head or reading.counts):
        tied = min(tied, measure_strength(facts, query, option))  # one digit fits nearly anything
    return tied >= (0.25 if query.reading.numeral.digits >= 3 else 0.45)


def is_passed_over(facts: Facts, query: Query, option: Option, top: Option) -> bool:
    """Whether the sentence names another measure, if loosely, and nothing names the option's."""

    def said(each: Option) -> list[float]:
        slots = facts[each.facts[0]].slots
        return [
            max(
                query.said.get(name, 0.0),
                query.support.get(name, 0.0) - 0.3 if each is option else 0,
            )
            for slot, name in slots
            if slot.role == "measure" and facts.nameable[name]
        ]

    return (
        not query.in_table
        and option.is_direct
        and facts[top.facts[0]].stat != Stat.COUNT
        and top.chance > 8 * option.chance
        and max(said(option), default=1.0) < 0.2
        and max(said(top), default=0.0) > 0.33
    )


def is_named(facts: Facts, query: Query, option: Option) -> bool:
    """Whether the words give the measure, and every label inside the file that has a rival."""
    fact = option.facts[0]
    if fact in query.series:
        return True
    if measure_strength(facts, query, option) < 0.62:
        return False
    stat, reading = Stat(facts[fact].stat), query.reading
    announced = stat in reading.cues or reading.head or query.stat_support.get(stat, 0) > 0.7
    # The mean of repeats goes without saying, and so does that of a group.
    over = facts[fact].over
    usual = over == Over.REPEATS or (over == Over.OBSERVATIONS and bool(facts[fact].group))
    if facts[fact].over and not announced and not (usual and stat == Stat.MEAN):
        return False
    return all(
        _strength(query, name) >= 0.5
        for fact in option.facts[:2]
        for at, (slot, name) in enumerate(facts[fact].slots)
        if slot.role == "row"
        and name != slot.usual
        and (facts.nameable[name] or facts.labels[name].startswith("#"))
        and len(facts.siblings(fact, at)) > 1
    )
