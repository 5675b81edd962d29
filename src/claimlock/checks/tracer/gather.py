"""Turns evidence into facts. Files that are laid out alike form a family, told apart by path."""

import re
from collections import defaultdict
from collections.abc import Hashable, Iterator
from dataclasses import replace
from itertools import takewhile
from pathlib import PurePosixPath

import numpy as np

from claimlock.checks.trace import Place
from claimlock.checks.tracer.facts import Block, Facts, Glossary, Origin, Over, Slot
from claimlock.checks.tracer.labels import Stat, is_replicate, is_superseded, read_label
from claimlock.checks.tracer.summaries import OF_CONDITIONS, OF_REPEATS, summarise, summary_binding
from claimlock.checks.tracer.table_facts import TableFacts, kind_of
from claimlock.core.memo import Memo
from claimlock.evidence import bindings
from claimlock.evidence.model import Evidence, Leaf, Table

_SET_ASIDE = 0.03  # the odds of a file named `old` or `backup`, against another
_MAX_ACROSS = 3000  # facts of one shape, for summaries across conditions; repeats have no limit


def gather_facts(evidence: Evidence, memo: Memo) -> Facts:
    glossary = Glossary()
    tables: dict[Hashable, list[Table]] = defaultdict(list)
    for table in evidence.tables:
        columns = frozenset(column.name for column in table.columns)
        tables[columns, table.file.count("/"), table.part.count("/")].append(table)
    by_file: dict[str, list[Leaf]] = defaultdict(list)
    for leaf in evidence.leaves:
        if not (
            leaf.path
            and is_replicate(str(leaf.path[-1]))
            and not re.search(r"\d|s$", str(leaf.path[-1]))
        ):
            by_file[leaf.file].append(leaf)
    trees = _tree_families(by_file)

    prior = 1 / max(len(tables) + len(trees), 1)
    has_current = not all(map(is_superseded, evidence.hashes))

    def in_use(file: str) -> float:
        return _SET_ASIDE if has_current and is_superseded(file) else 1.0

    blocks: list[Block] = []
    for family, members in enumerate(tables.values()):
        paths = _path_slots(
            family, 1 / prior, [(table.file, table.part) for table in members], glossary
        )
        _spell_by_titles(members, paths, glossary)
        for table, path in zip(members, paths, strict=True):
            share = prior / len(members) * in_use(table.file)
            blocks += TableFacts(table, family, path, share, glossary).blocks()
    for family, files in enumerate(trees, len(tables)):
        paths = _path_slots(family, 1 / prior, [(file, "") for file in files], glossary)
        _spell_by_fields([by_file[file] for file in files], paths, glossary)
        for file, path in zip(files, paths, strict=True):
            share = prior / len(files) * in_use(file)
            blocks += _tree_blocks(by_file[file], family, path, share, glossary)
    labels = list(glossary.names)
    pooled = list(
        _across(
            [b for b in blocks if isinstance(b.shape, tuple) and isinstance(b.shape[-1], int)],
            labels,
        )
    )
    # An average over data sets is itself averaged over seeds.
    means = [block.only(Stat.MEAN) for block in pooled if block.over is Over.CONDITIONS]
    twice = [
        b
        for b in _across([b for b in means if len(b.values)], labels)
        if b.over is not Over.CONDITIONS
    ]
    twice = [replace(block, over=Over.CONDITIONS, prior=block.prior * 1.5) for block in twice]
    return Facts(
        [*blocks, *pooled, *twice],
        glossary,
        memo.within(sorted(evidence.hashes.items())),
    )


def _tree_families(by_file: dict[str, list[Leaf]]) -> list[list[str]]:
    families: list[tuple[int, set[str | int], list[str]]] = []
    for file, leaves in by_file.items():
        keys = {leaf.path[-1] for leaf in leaves if leaf.path}
        for depth, known, files in families[-50:]:
            if depth == file.count("/") and len(keys & known) >= 0.7 * len(keys | known):
                files.append(file)
                break
        else:
            families.append((file.count("/"), keys, [file]))
    return [files for _, _, files in families]


def _path_slots(
    family: int, families: float, places: list[tuple[str, str]], glossary: Glossary
) -> list[list[Slot]]:
    """What the folders, the file's name and the sheet say about each member of a family."""
    stems = [re.split(r"(?<=[_ -])", PurePosixPath(file).stem) for file, _ in places]
    head = _shared_start(stems)
    tail = _shared_start([stem[len(head) :][::-1] for stem in stems])[::-1]
    shared = "".join([*head, *tail]).strip("_ -")
    rows = []
    for (file, part), stem in zip(places, stems, strict=True):
        own = "".join(stem[len(head) : len(stem) - len(tail)]).strip("_ -")
        repeat = re.search(r"(?i)(?:^|[_ -])((?:seed|fold|rep|trial)[_=-]?\d+)$", own)
        if head and own.isdigit():
            own = head[-1] + own
        elif own.isdigit() and is_replicate(folder := PurePosixPath(file).parent.name):
            own = folder + own
        pieces = [own[: repeat.start()], repeat[1]] if repeat else [own, ""]
        rows.append([*PurePosixPath(file).parts[:-1], shared, *pieces, *part.split("/")])
    columns = list(zip(*rows, strict=True))
    folders = places[0][0].count("/")
    kept = [
        (at, families if at == folders and len(set(column)) == 1 else len(set(column)))
        for at, column in enumerate(columns)
        if len(set(column)) > 1 or (at >= folders - 1 and read_label(column[0])[1])
    ]
    return [
        [Slot((family, "path", at), "path", glossary.name(row[at]), float(n)) for at, n in kept]
        for row in rows
    ]


def _shared_start(names: list[list[str]]) -> list[str]:
    agreeing = takewhile(lambda words: len(set(words)) == 1, zip(*names, strict=False))
    return [words[0] for words in agreeing]


def _spell_by_fields(files: list[list[Leaf]], paths: list[list[Slot]], glossary: Glossary) -> None:
    """A folder `exp3` whose files all hold `"model": "large"` may be called by that text."""
    fields = [dict(leaves[0].context) for leaves in files]
    for at in range(len(paths[0])):
        for field in fields[0]:
            pairs = {
                (int(path[at].names), own.get(field, ""))
                for path, own in zip(paths, fields, strict=True)
            }
            if len(pairs) == len(dict(pairs)) and len({text for _, text in pairs}) > 1:
                for name, text in pairs:
                    glossary.spellings[name].add(text)


def _spell_by_titles(tables: list[Table], paths: list[list[Slot]], glossary: Glossary) -> None:
    """`table 2` of a log may be called by the words that set its title apart from the others'."""
    titles = [table.title.split() for table in tables]
    shared = set.intersection(*map(set, titles))
    own = {
        (table.part, " ".join(w for w in title if w not in shared))
        for table, title in zip(tables, titles, strict=True)
    }
    if len(own) == len(dict(own)):
        in_use = {slot.names for path in paths for slot in path}
        for part, words in own:
            if words and (name := glossary.names.get(part, -1)) in in_use:
                glossary.spellings[name].add(words)


def _tree_blocks(
    leaves: list[Leaf], family: int, path: list[Slot], prior: float, glossary: Glossary
) -> Iterator[Block]:
    children: dict[tuple[str | int, ...], set[str | int]] = defaultdict(set)
    by_depth: dict[int, list[Leaf]] = defaultdict(list)
    alike: dict[str, list[float]] = defaultdict(list)
    for leaf in leaves:
        by_depth[len(leaf.path)].append(leaf)
        alike[_measure_of(leaf)[0]].append(leaf.value)
        for depth, key in enumerate(leaf.path):
            children[leaf.path[:depth]].add(key)
    kinds = {label: kind_of(label, "", np.array(values)) for label, values in alike.items()}

    for depth, members in by_depth.items():
        slots = list(path)
        priors = np.full(len(members), prior)
        measures = [_measure_of(leaf) for leaf in members]
        last = np.bincount([at for _, at in measures]).argmax()
        for at in range(depth):
            names = np.array([glossary.name(_key_label(leaf, at)) for leaf in members])
            choices = np.array([float(len(children[leaf.path[:at]])) for leaf in members])
            slots.append(Slot((family, at), "measure" if at == last else "row", names, choices))
            priors /= choices
        leaf_kinds = (
            kind_of(label, leaf.unit, np.array([leaf.value])) if leaf.unit else kinds[label]
            for leaf, (label, _) in zip(members, measures, strict=True)
        )

        def origin(at: int, members: list[Leaf] = members) -> Origin:
            leaf = members[at]
            pointer = "".join(f"/{key}" for key in leaf.path)
            return Origin(bindings.at(leaf.file, leaf.path), Place(leaf.file, pointer))

        yield Block(
            (family, depth),
            slots,
            np.array([leaf.value for leaf in members]),
            np.maximum(priors, 1e-30),
            np.array([_stat_of(leaf) for leaf in members]),
            np.array([glossary.kind(kind) for kind in leaf_kinds]),
            origin,
        )


def _measure_of(leaf: Leaf) -> tuple[str, int]:
    """The last key that names something, and its depth: `acc` in `/ours/acc/mean`."""
    for at in reversed(range(len(leaf.path))):
        key = leaf.path[at]
        if isinstance(key, str) and (read_label(key)[1] or read_label(key)[0] is Stat.P):
            return key, at
    return "", max(len(leaf.path) - 1, 0)


def _key_label(leaf: Leaf, at: int) -> str:
    """A list's item goes by the text that it holds; failing that, by a mark that no word names."""
    key = leaf.path[at]
    if isinstance(key, str):
        return key
    if (
        leaf.context
        and at < len(leaf.path) - 1
        and not any(isinstance(k, int) for k in leaf.path[:at])
    ):
        return leaf.context[-1][1]
    return f"#{'·' * (key % 64)}{'.' * (key // 64 % 64)}"


def _stat_of(leaf: Leaf) -> Stat:
    keys = [key for key in leaf.path if isinstance(key, str)]
    if keys and leaf.path[-1] in (0, 1) and re.search(r"(?i)(^|[_ \d])(ci|interval)", keys[-1]):
        return Stat.HIGH if leaf.path[-1] else Stat.LOW
    declared = (read_label(key) for key in keys[-3:-1])
    own = read_label(keys[-1])[0] if keys else Stat.PLAIN
    return max([own, *(stat for stat, words in declared if not words)])


def _across(blocks: list[Block], labels: list[str]) -> Iterator[Block]:
    """Summaries over one slot: over the seeds that name folders, a list's items, or data sets."""
    shapes: dict[Hashable, list[Block]] = defaultdict(list)
    for block in blocks:
        shapes[block.shape].append(block)
    for members in shapes.values():
        size = sum(len(block.values) for block in members)
        names = np.array(
            [
                np.concatenate([block.spread(block.slots[at].names) for block in members])
                for at in range(len(members[0].slots))
            ]
        )
        for at, slot in enumerate(members[0].slots):
            levels = [labels[name] for name in np.unique(names[at]).tolist()]
            in_table = isinstance(slot.facet, tuple) and isinstance(slot.facet[-1], str)
            if len(levels) < 2 or in_table:
                continue
            repeats = (
                all(map(is_replicate, levels))
                or any(level.startswith("#") for level in levels)
                or _are_seeds(levels)
            )
            if (repeats and size <= 100 * _MAX_ACROSS) or (
                slot.role != "measure" and size <= _MAX_ACROSS
            ):
                # Numbered runs are as often different methods as repeats of one.
                sure = repeats and not levels[0].lower().startswith("run")
                yield _summed_up(
                    members,
                    names,
                    at,
                    Over.REPEATS if sure else Over.OBSERVATIONS if repeats else Over.CONDITIONS,
                )


def _are_seeds(levels: list[str]) -> bool:
    """`s13` and `s42` are seeds, where `s1` and `s2` may be scenarios."""
    numbers = sorted(int(level[1:]) for level in levels if re.fullmatch(r"s\d{1,9}", level))
    return len(numbers) == len(levels) and numbers != list(range(1, len(numbers) + 1))


def _summed_up(members: list[Block], names: np.ndarray, over: int, pooled: Over) -> Block:
    values = np.concatenate([block.values for block in members])
    stats = np.concatenate([block.spread(block.stats) for block in members])
    kinds = np.concatenate([block.spread(block.kinds) for block in members])
    priors = np.concatenate([np.broadcast_to(b.prior, b.values.shape) for b in members])
    rest = np.delete(names, over, axis=0)
    salts = np.random.default_rng(0).integers(1, 2**62, len(rest))
    _, first, ids = np.unique(salts @ rest, return_index=True, return_inverse=True)
    wanted = OF_CONDITIONS if pooled is Over.CONDITIONS else OF_REPEATS
    summable = np.isin(stats, (Stat.PLAIN, Stat.MEAN, Stat.MEDIAN, Stat.CHANGE))
    grid = summarise(np.where(summable, values, np.nan), ids, len(first), wanted)
    which, groups = np.nonzero(np.isfinite(grid))
    starts = np.cumsum([0, *(len(block.values) for block in members)])

    def origin(at: int) -> Origin:
        parts = []
        for member in np.flatnonzero((ids == groups[at]) & summable).tolist():
            index = int(starts.searchsorted(member, "right")) - 1
            parts.append(members[index].origin(member - int(starts[index])))
        stat = wanted[which[at]]
        binding = summary_binding(stat, f"[{', '.join(part.binding for part in parts)}]")
        file, locator = parts[0].place.file, parts[0].place.locator
        return Origin(
            binding, Place(file, f"{stat.name.lower()} of {locator} and {len(parts) - 1} like it")
        )

    slots = [
        slot._replace(names=names[at][first[groups]], choices=float(np.max(slot.choices)))
        for at, slot in enumerate(members[0].slots)
        if at != over
    ]
    prior = np.bincount(ids, priors)[groups].astype(np.float64) * 0.3
    is_grid = all(float(f"{value:.2g}") == value for value in values[:50].tolist())
    pooled = pooled if not is_grid else Over.CONDITIONS
    prior *= 3 if pooled is Over.REPEATS else 1
    shape = (members[0].shape, over, "across")
    stat_of = np.array(wanted)[which]
    return Block(
        shape, slots, grid[which, groups], prior, stat_of, kinds[first[groups]], origin, pooled
    )
