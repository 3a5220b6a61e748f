"""quoin verify and its salvage, on stores that the real server wrote."""

import os
import re
from collections import defaultdict

import pytest
from support.stores import contents_of, flip, sealed, start_from_archive, unpack_archive

SECTOR = 512
SOUND, HARMLESS, LOSSY, CANNOT_START = 0, 3, 4, 5


def body(name, size=3000):
    return f"<{name}>".ljust(size // 2, ".") + f"[{name}]".ljust(size // 2, ".")


@pytest.fixture
def saved(make_queue_manager, data_folder):
    return make_queue_manager(data=data_folder / "saved", arguments=[], start=False)


@pytest.fixture
def qm(make_queue_manager):
    """Stopped, with segments of 64 KiB. Q has had `gone`, and has a, then b, c and d together."""
    qm = start_from_archive(make_queue_manager, "format-1")
    move_to_a_new_segment(qm)
    qm.mqsc("DEFINE QLOCAL(Q) DEFPSIST(YES)")
    qm.quoin("put", "Q", body("gone"), body("a"))
    qm.quoin("put", "Q", "--group", body("b"), body("c"), body("d"))
    qm.quoin("get", "Q")
    qm.mqsc("DEFINE QLOCAL(LAST)")
    qm.stop()
    return qm


def find(qm, text):
    """The file and offset of the last place that has these bytes."""
    files = [f for f in sorted(qm.folder.glob("store/*.log")) if text in f.read_bytes()]
    return files[-1], files[-1].read_bytes().rindex(text)


def move_to_a_new_segment(qm):
    """So that what follows lies in one file, however much a start has written."""

    def pad():
        qm.mqsc("DEFINE NAMELIST(PADDING) REPLACE")
        return find(qm, b"/PADDING")[0]

    first = pad()
    while pad() == first:
        pass


def blank(file, offset, size=SECTOR):
    with file.open("r+b") as opened:
        opened.seek(offset - offset % size)
        opened.write(bytes(size))


def salvage(qm, saved, code):
    """Verifies, salvages and starts the result. Gives the findings by their labels."""
    before = contents_of(qm.folder)
    checked = qm.run("quoin", "verify", check=False)
    salvaged = qm.run("quoin", "verify", "--salvage", saved.data, check=False)
    assert (checked.returncode, salvaged.returncode) == (code, code), (checked, salvaged)
    assert contents_of(qm.folder) == before

    findings = defaultdict(list)
    for label, text in re.findall(r"^([a-z]+): (.*)", checked.stdout, re.MULTILINE):
        findings[label].append(text)
        assert text in salvaged.stdout
        assert text in (saved.folder / "salvage-report").read_text()
    assert "QM1 is sound" in saved.quoin("verify")
    saved.start()
    return findings


def names_on(qm, queue):
    lines = qm.quoin("get", queue, "--all").splitlines()
    names = [line[1 : line.index(">")] for line in lines]
    assert lines == [body(name) for name in names]
    return names


def test_a_sound_store_has_no_findings(qm, saved):
    assert salvage(qm, saved, SOUND) == {}
    assert names_on(saved, "Q") == ["a", "b", "c", "d"]
    assert saved.depth("KEPT") == 3


def test_a_flipped_byte_costs_one_message_and_its_unit_of_work_is_named(qm, saved):
    file, offset = find(qm, b"[c]")
    flip(file, offset)
    place = f"{file} is damaged at offset {offset - offset % SECTOR}"
    qm.launch()
    assert qm.wait_for_exit() == 1
    assert "'quoin verify -m QM1'" in qm.log()

    findings = salvage(qm, saved, CANNOT_START)
    assert set(findings) == {"start", "damage", "lost", "part"}
    (damage,), (lost,) = findings["damage"], findings["lost"]
    assert damage.startswith(place)
    assert damage.endswith("content there: 1")
    assert f"on Q: {place}" in lost
    shown = saved.quoin("browse", "Q", "--json").upper().splitlines()
    named = [re.search(r"MsgId (\w+)", line)[1] for line in findings["part"]]
    assert [[id in line for id in named] for line in shown] == [
        [False, False],
        [True, False],
        [False, True],
    ]
    assert names_on(saved, "Q") == ["a", "b", "d"]


def test_a_lost_commit_sets_its_puts_apart(qm, saved):
    file, offset = find(qm, b"[d]")
    # The commit is the end of the write: three enqueues of nine bytes.
    commit = re.compile(rb"\x03\x03(\x01.{8}){3}", re.DOTALL).search(file.read_bytes(), offset)
    # It shares a sector with the end of d, unless that had been written before it came.
    sector = file.read_bytes()[commit.start() - commit.start() % SECTOR : commit.start()]
    whole = "bc" if b"........" in sector else "bcd"
    flip(file, commit.end() - 1)
    findings = salvage(qm, saved, CANNOT_START)
    assert findings["lost"][0].startswith("at most 1 commits")
    apart = [line for line in findings["apart"] if " for Q goes to SALVAGED.UNCERTAIN" in line]
    assert len(apart) == len(whole)
    assert sum(" Q" in line for line in findings["lost"]) == 3 - len(whole)
    assert names_on(saved, "Q") == ["a"]
    for name in whole:
        assert body(name) in saved.quoin("browse", "SALVAGED.UNCERTAIN")


def test_a_lost_get_comes_again_with_a_warning(qm, saved):
    file, offset = find(qm, b"object/2/LAST")
    blank(file, offset - 4096, size=4096)
    findings = salvage(qm, saved, CANNOT_START)
    assert any("any of the 5 that were put first on Q," in line for line in findings["again"])
    assert names_on(saved, "Q") == ["gone", "a", "b", "c", "d"]
    assert saved.depth("LAST") == 0


def test_messages_outlive_the_definition_of_their_queue(qm, saved):
    blank(*find(qm, b"object/2/Q"))
    findings = salvage(qm, saved, CANNOT_START)
    (queue,) = set(re.findall(r"goes to (SALVAGED.QUEUE\d+)", "".join(findings["apart"])))
    assert names_on(saved, queue) == ["a", "b", "c", "d"]


@pytest.mark.parametrize(
    "lose",
    [os.unlink, lambda path: path.write_bytes(b"x" * 8192), lambda path: os.truncate(path, 9)],
    ids=["missing", "overwritten", "truncated"],
)
def test_a_lost_manifest_costs_nothing(qm, saved, lose):
    lose(qm.folder / "store/manifest")
    findings = salvage(qm, saved, CANNOT_START)
    assert set(findings) == {"start", "damage"}
    assert "manifest" in findings["damage"][0]
    assert names_on(saved, "Q") == ["a", "b", "c", "d"]
    assert saved.depth("KEPT") == 3


def test_damage_that_costs_nothing_is_still_reported(qm, saved):
    spare = max(qm.folder.glob("store/*.log"))
    flip(spare, 20_000)
    flip(qm.folder / "store/manifest", 20)
    findings = salvage(qm, saved, HARMLESS)
    assert list(findings) == ["damage"]
    assert f"{spare} is damaged at offset 19968" in findings["damage"][1]


@pytest.fixture
def old(qm, data_folder):
    """As qm, with 40 more messages, and all of them in segments before the checkpoint."""
    qm.start()
    qm.quoin("put", "Q", *(body(number) for number in range(40)))
    qm.stop()
    qm.quoin("backup", data_folder / "backup")
    qm.run("dltmqm", "QM1")
    qm.quoin("restore", data_folder / "backup")
    return qm


@pytest.mark.parametrize(
    ("spoil", "code", "words"),
    [
        (lambda file: flip(file, 30_000), LOSSY, "at offset 29696: 512 bytes fail their checksum"),
        (lambda file: os.truncate(file, 40_960), LOSSY, "at offset 40960: 24576 bytes cannot be"),
        (os.unlink, CANNOT_START, "0000000002.log is missing"),
    ],
    ids=["flipped", "truncated", "missing"],
)
def test_each_message_of_an_older_segment_is_saved_or_named(old, saved, spoil, code, words):
    spoil(old.folder / "store/0000000002.log")
    findings = salvage(old, saved, code)
    (damage,) = findings["damage"]
    lost = [line for line in findings["lost"] if " on Q: " in line]
    assert words in damage
    assert damage.endswith(f"content there: {len(lost)}")
    assert len(findings["part"]) == len(lost) == 44 - len(names_on(saved, "Q"))


def test_a_file_cut_short_is_one_finding_even_if_a_write_began_at_the_cut(old):
    for length in range(120 * SECTOR, 0, -SECTOR):
        os.truncate(old.folder / "store/0000000002.log", length)
        shown = old.run("quoin", "verify", check=False).stdout
        assert len(re.findall("^damage: ", shown, re.MULTILINE)) == 1, shown


@pytest.mark.parametrize("name", ["format-1", "format-2"])
def test_a_store_of_each_format_is_sound(make_queue_manager, name):
    qm = unpack_archive(make_queue_manager, name)
    before = contents_of(qm.folder)
    assert qm.quoin("verify").startswith("QM1 is sound.")
    assert contents_of(qm.folder) == before


def test_a_prepared_transaction_whose_record_is_lost_delivers_nothing(make_queue_manager, saved):
    qm = start_from_archive(make_queue_manager, "format-2")
    qm.stop()
    # That is the prepare of the one that moved `got by new`.
    file, offset = find(qm, b"\x03\x00\x00\x00new\x01\x00\x00\x00")
    flip(file, offset)
    findings = salvage(qm, saved, CANNOT_START)
    assert any("may have decided the prepared transaction" in line for line in findings["again"])
    assert saved.quoin("browse", "OUT").splitlines() == ["put by forced"]
    # Its put lay in the same sector. An earlier one that was rolled back cannot be told from it.
    assert sum(" on OUT: " in line for line in findings["lost"]) == 1
    assert saved.quoin("browse", "SALVAGED.UNCERTAIN").splitlines() == ["put by refused"]
    assert "got by new" in saved.quoin("browse", "Q").splitlines()


def test_what_cannot_be_checked_or_salvaged_is_refused(qm):
    def refusal(*arguments):
        result = qm.run("quoin", "verify", *arguments, check=False)
        assert result.returncode == 1, result
        return result.stderr

    before = contents_of(qm.folder)
    assert "exists already" in refusal("--salvage", qm.data)
    assert "own folder" in refusal("--salvage", qm.folder / "inside")
    assert "does not exist" in refusal("-m", "QM2")
    assert contents_of(qm.folder) == before
    qm.start()
    assert f"running, as process {qm.pid}" in refusal()
    qm.stop()

    manifest = qm.folder / "store/manifest"
    stored = manifest.read_bytes()
    manifest.write_bytes(sealed(stored[4:12] + b"\xc8" + stored[13:SECTOR]) + stored[SECTOR:])
    assert "format version 200" in refusal()
