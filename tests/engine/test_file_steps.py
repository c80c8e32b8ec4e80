"""`move`, `copy`, `zip` and `unzip`."""

import os
import stat
import tempfile
import zipfile
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import pytest

from runner.base.clock import Deadline
from runner.base.errors import Failed
from runner.data import archives, file_moves


def tree(folder):
    """Every file with its text, apart from the recipe and its runs."""
    return {
        str(path.relative_to(folder)): path.read_text()
        for path in folder.rglob("*")
        if path.is_file() and path.suffix not in (".yaml", ".zip") and ".recipe" not in path.parts
    }


def archive(path, entries):
    with zipfile.ZipFile(path, "w", zipfile.ZIP_DEFLATED) as file:
        for name, content in entries:
            file.writestr(name, content)


@pytest.fixture
def other_disk(tmp_path):
    with tempfile.TemporaryDirectory(dir="/dev/shm") as folder:
        assert Path(folder).stat().st_dev != tmp_path.stat().st_dev
        yield Path(folder)


def test_files_are_moved_copied_zipped_and_unzipped(run, tmp_path):
    (tmp_path / "in/deep").mkdir(parents=True)
    (tmp_path / "in/März.pdf").write_text("one")
    (tmp_path / "in/deep/b.pdf").write_text("two")
    result = run(
        """
        steps:
          - {act: copy, file: in/März.pdf, to: copy.pdf}
          - {act: move, file: in, to: done/, as: moved}
          - {observe: {files: "*.pdf"}, as: found}
          - {act: zip, file: "{{ found + [moved] }}", to: out/all.zip}
          - {act: unzip, file: out/all.zip, to: back, as: files}
        outputs: {names: "{{ files | map('basename') | join(' ') }}"}
        """
    )
    assert result.outputs == {"names": "copy.pdf März.pdf b.pdf"}
    assert tree(tmp_path) == {
        **dict.fromkeys(["copy.pdf", "done/in/März.pdf", "back/copy.pdf"], "one"),
        **dict.fromkeys(["done/in/deep/b.pdf", "back/in/deep/b.pdf"], "two"),
        "back/in/März.pdf": "one",
    }


@pytest.mark.parametrize(
    ("step", "message"),
    [
        ("act: move, file: a.pdf, to: done/", "already exists"),
        ("act: copy, file: a.pdf, to: done", "already exists"),
        ("act: zip, file: a.pdf, to: done/a.pdf", "already exists"),
        ("act: unzip, file: a.zip, to: done", "already exists"),
        ("act: move, file: a.pdf, to: dnoe", "could be a new folder"),
        ("act: move, file: b.pdf, to: done/", "there is no file"),
        ("act: copy, file: done, to: done/again", "is inside"),
        ("act: zip, file: [a.pdf, done/a.pdf], to: b.zip", "would both be a.pdf"),
        ('act: zip, file: ["done/{{ name }}"], to: b.zip', "lead the path out"),
        ('act: move, file: a.pdf, to: "done/{{ name }}"', "lead the path out"),
        ("act: unzip, file: a.pdf, to: new", "not a ZIP archive"),
    ],
)
def test_a_refused_step_changes_nothing(run, tmp_path, step, message):
    (tmp_path / "done").mkdir()
    (tmp_path / "a.pdf").write_text("new")
    (tmp_path / "done/a.pdf").write_text("old")
    archive(tmp_path / "a.zip", [("first.txt", "x"), ("a.pdf", "packed")])
    result = run(f"inputs: {{name: {{}}}}\nsteps: [{{{step}}}]", {"name": "../a.pdf"})
    assert (result.status, message in result.error.message) == ("failed", True), result.error
    assert tree(tmp_path) == {"a.pdf": "new", "done/a.pdf": "old"}


@pytest.mark.parametrize("how", ["one disk", "two disks", "no flag"])
def test_of_many_moves_to_one_name_one_wins_and_none_is_lost(
    tmp_path, other_disk, monkeypatch, how
):
    if how == "no flag":
        # The kernel answers an unknown flag as NFS answers the real one.
        monkeypatch.setattr(file_moves, "_RENAME_NOREPLACE", 1 << 20)
    target = (other_disk if how == "two disks" else tmp_path) / "won.txt"
    for number in range(16):
        (tmp_path / f"{number}.txt").write_text(str(number))

    def move(number):
        try:
            file_moves.move(tmp_path / f"{number}.txt", target, Deadline.after(60))
        except Failed:
            return None
        return str(number)

    with ThreadPoolExecutor(16) as pool:
        winners = list(filter(None, pool.map(move, range(16))))
    assert winners == [target.read_text()]
    assert sorted(map(int, (tree(tmp_path) | tree(other_disk)).values())) == list(range(16))


def test_a_folder_moves_to_another_disk_with_its_times_and_links(tmp_path, other_disk):
    (tmp_path / "in").mkdir()
    (tmp_path / "in/a.txt").write_text("one")
    (tmp_path / "in/link").symlink_to("a.txt")
    os.utime(tmp_path / "in/a.txt", (1e9, 1e9))
    with pytest.raises(Failed, match="was undone"):
        file_moves.move(tmp_path / "in", other_disk / "in", Deadline.after(0))
    assert list(other_disk.iterdir()) == []
    file_moves.move(tmp_path / "in", other_disk / "in", Deadline.after(60))
    assert (tree(tmp_path), tree(other_disk)) == ({}, {"in/a.txt": "one", "in/link": "one"})
    assert (other_disk / "in/a.txt").stat().st_mtime == 1e9
    assert (other_disk / "in/link").is_symlink()


def test_a_file_that_is_still_being_written_stays_where_it_is(tmp_path, other_disk):
    source = tmp_path / "a.txt"
    source.write_text("one")

    class WritingMeanwhile:
        @property
        def passed(self):
            source.write_text("two")
            os.utime(source, (1e9, 1e9))
            return False

    with pytest.raises(Failed, match="changed while"):
        file_moves.move(source, other_disk / "a.txt", WritingMeanwhile())
    assert (tree(tmp_path), tree(other_disk)) == ({"a.txt": "two"}, {})


def link_entry():
    entry = zipfile.ZipInfo("link")
    entry.external_attr = (stat.S_IFLNK | 0o777) << 16
    return entry


@pytest.mark.parametrize(
    ("name", "message"),
    [
        ("../x.txt", "outside"),
        ("a\\..\\..\\x.txt", "outside"),
        ("{folder}/x.txt", "outside"),
        ("up/x.txt", "outside"),
        (link_entry(), "is a link"),
        ("./good.txt", "twice"),
        ("good.txt/x.txt", "already exists"),
    ],
)
def test_unzip_stays_in_its_folder_and_leaves_nothing_behind(tmp_path, name, message):
    (tmp_path / "out").mkdir()
    (tmp_path / "out/up").symlink_to(tmp_path)
    name = name.format(folder=tmp_path) if isinstance(name, str) else name
    archive(tmp_path / "a.zip", [("good.txt", "x"), (name, "..")])
    with pytest.raises(Failed, match=message):
        archives.unzip(tmp_path / "a.zip", tmp_path / "out", Deadline.after(60))
    assert sorted(path.name for path in tmp_path.iterdir()) == ["a.zip", "out"]
    assert [path.name for path in (tmp_path / "out").iterdir()] == ["up"]


@pytest.mark.parametrize(
    ("stated", "message"), [(2_000_000_000, "more than 1 GB"), (10, "is damaged")]
)
def test_unzip_holds_an_archive_to_the_size_that_it_states(tmp_path, stated, message):
    with zipfile.ZipFile(tmp_path / "a.zip", "w", zipfile.ZIP_DEFLATED) as file:
        file.writestr("a.txt", "0" * 100_000)
        file.filelist[0].file_size = stated
    with pytest.raises(Failed, match=message):
        archives.unzip(tmp_path / "a.zip", tmp_path / "out", Deadline.after(60))
    assert not (tmp_path / "out").exists()


@pytest.mark.parametrize("padding", [0, 500])
def test_unzip_refuses_too_many_entries(tmp_path, padding):
    archive(tmp_path / "a.zip", [(f"{'d/' * padding}{n}", "") for n in range(10_001)])
    with pytest.raises(Failed, match="more than 10,000"):
        archives.check_unzip(tmp_path / "a.zip", tmp_path / "out")


@pytest.mark.parametrize("name", ["Mä.txt".encode(), "Mää.txt".encode("cp437")])
def test_unzip_reads_names_as_macos_and_windows_write_them(tmp_path, name):
    path = tmp_path / "a.zip"
    archive(path, [("in\\1234567", "one"), ("__MACOSX/._a.txt", "")])
    path.write_bytes(path.read_bytes().replace(b"1234567", name))
    (file,) = archives.unzip(path, tmp_path / "out", Deadline.after(60))
    assert str(file.relative_to(tmp_path)) in ("out/in/Mä.txt", "out/in/Mää.txt")
