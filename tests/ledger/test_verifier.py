import json

import pytest
from hypothesis import given
from hypothesis import strategies as st

from claimlock import ledger
from claimlock.core.errors import ClaimlockError, InputError
from claimlock.ledger.entry import digest
from claimlock.ledger.store import FOLDER, read_files


@pytest.fixture(scope="module")
def sound(tmp_path_factory):
    root = tmp_path_factory.mktemp("ledger")
    for number in range(4):
        ledger.append(root, ledger.Content("step", f"step {number} ± \ud800"))
    return dict(sorted(read_files(root).items()))


def faults(files, heads=()):
    return [(each.kind, each.entry) for each in ledger.verify(files, heads).problems]


def test_a_sound_ledger_reads_in_order_with_either_line_ending(sound):
    for files in (sound, {name: data.replace(b"\n", b"\r\n") for name, data in sound.items()}):
        read = ledger.verify(files)
        assert not read.problems
        assert [entry.content.summary[:6] for entry in read.entries] == [
            f"step {number}" for number in range(4)
        ]
        assert read.follows(read.entries[3], read.entries[0])
        assert not read.follows(read.entries[0], read.entries[3])


@given(st.integers(0, 3), st.integers(0, 10**6), st.integers(1, 255))
def test_any_changed_byte_names_its_entry(sound, index, at, flip):
    name = list(sound)[index]
    data = bytearray(sound[name])
    data[at % len(data)] ^= flip
    assert faults(sound | {name: bytes(data)}) == [("altered", name)]


@pytest.mark.parametrize("index", range(3))
def test_a_missing_entry_is_named(sound, index):
    name = list(sound)[index]
    assert faults({n: data for n, data in sound.items() if n != name}) == [("missing", name)]


def test_an_entry_that_is_altered_and_renamed_to_fit_is_missed_by_the_next(sound):
    name = list(sound)[1]
    data = sound[name].replace(b"step 1", b"step 9")
    files = {n: each for n, each in sound.items() if n != name}
    assert faults(files | {f"000002-{digest(data)}.json": data}) == [("missing", name)]


def test_swapped_contents_and_swapped_numbers_are_named_as_reordered(sound):
    _, a, b, _ = sound
    assert faults(sound | {a: sound[b], b: sound[a]}) == [("reordered", a), ("reordered", b)]
    renamed = {a: b[:6] + a[6:], b: a[:6] + b[6:]}
    files = {renamed.get(name, name): data for name, data in sound.items()}
    assert faults(files) == [("reordered", renamed[b]), ("reordered", renamed[a])]


def test_a_cut_off_ledger_shows_only_against_a_head(sound):
    *kept, last = sound
    files = {name: sound[name] for name in kept}
    assert faults(files) == []
    assert faults(files, [last]) == [("missing", last)]
    assert faults(sound, [last[:19], kept[0].removesuffix(".json")]) == []
    assert faults(sound, [""]) == [("missing", "")]


@pytest.mark.parametrize(
    "change", [{"parents": ["x"]}, {"claims": [1]}, {"decision": 3}, {"time": None}, {"format": ""}]
)
def test_a_well_named_file_that_is_no_entry_is_foreign(sound, change):
    data = json.dumps(json.loads(next(iter(sound.values()))) | change).encode()
    name = f"000001-{digest(data)}.json"
    assert faults(sound | {name: data}) == [("foreign", name)]


def test_a_later_format_is_refused(tmp_path):
    data = b'{"format": 99}'
    (tmp_path / FOLDER).mkdir(parents=True)
    (tmp_path / FOLDER / f"000001-{digest(data)}.json").write_bytes(data)
    with pytest.raises(InputError, match="format 99"):
        ledger.read(tmp_path)


def test_a_damaged_ledger_opens_and_takes_no_more(tmp_path):
    entry = ledger.append(tmp_path, ledger.Content("step", "a"))
    (tmp_path / FOLDER / ".DS_Store").write_bytes(b"\0")
    assert not ledger.read(tmp_path).problems
    (tmp_path / FOLDER / f"{entry.id}.json").write_bytes(b"")
    assert ledger.read(tmp_path).problems
    with pytest.raises(ClaimlockError, match=f"{entry.short} was altered"):
        ledger.append(tmp_path, ledger.Content("step", "b"))
