import gzip
import io
import lzma
import tarfile
import zipfile

import pytest

from bioid_core.formats import Source, limits, open_sources, read_captions
from bioid_core.support.errors import InputError


def tarred(members, link=None):
    stream = io.BytesIO()
    with tarfile.open(fileobj=stream, mode="w") as archive:
        for name, content in members.items():
            member = tarfile.TarInfo(name)
            member.size = len(content)
            archive.addfile(member, io.BytesIO(content))
        if link:
            member = tarfile.TarInfo("link.txt")
            member.type, member.linkname = tarfile.SYMTYPE, str(link)
            archive.addfile(member)
    return stream.getvalue()


def contents(inputs, **options):
    return [(source.name, source.head(100)) for source in open_sources(inputs, **options)]


def test_archives_nest_whatever_their_names(zipped):
    inner = zipped({"b.gz": gzip.compress(b"LC3"), "__MACOSX/._b": b"\0"})
    outer = gzip.compress(tarred({"./a": b"p62", "._a": b"\0", "inner": inner}))
    assert contents([Source.of_bytes("x", outer)]) == [("x/a", b"p62"), ("x/inner/b.gz", b"LC3")]


def test_xz_files_and_archives():
    for content in (b"p62", tarred({"a.txt": b"p62"})):
        packed = Source.of_bytes("a.txt.xz", lzma.compress(content))
        assert [(c.article, c.text) for c in read_captions([packed])] == [("a.txt", "p62")]


def test_files_of_one_name_in_a_folder_are_different_articles(tmp_path):
    for name in ("b/legends.txt", "a/legends.txt", ".git/HEAD", "a/figure.png"):
        (tmp_path / name).parent.mkdir(exist_ok=True)
        (tmp_path / name).write_text("p62 blot")
    assert [c.article for c in read_captions([tmp_path])] == ["a/legends.txt", "b/legends.txt"]


def test_standard_input(monkeypatch):
    monkeypatch.setattr("sys.stdin", io.TextIOWrapper(io.BytesIO(gzip.compress(b"p62 blot"))))
    assert [caption.text for caption in read_captions(["-"])] == ["p62 blot"]


def test_a_large_member_can_be_read_twice():
    packed = gzip.compress(b"p" * 5 * limits.MIB, compresslevel=1)
    found = [(s.size(), s.head(1)) for s in open_sources([Source.of_bytes("x", packed)])]
    assert found == [(5 * limits.MIB, b"p")]


def test_the_batch_goes_on_after_a_failure(tmp_path, zipped):
    archive = zipped({"cut.gz": gzip.compress(b"p62 blot")[:-6], "good": b"LC3"})
    errors = []
    inputs = [tmp_path / "missing", tmp_path, Source.of_bytes("x", archive)]
    assert contents(inputs, failed=errors.append) == [("x/good", b"LC3")]
    causes = ["missing: there is no such", "holds no files", "x/cut.gz: the archive is damaged"]
    assert all(cause in str(error) for cause, error in zip(causes, errors, strict=True))
    with pytest.raises(InputError, match=r"^x/cut.gz: the archive is damaged"):
        contents(inputs[2:])


def test_a_tar_cut_between_members_is_refused():
    with pytest.raises(InputError, match="cut off"):
        contents([Source.of_bytes("x", tarred({"a": b"p62", "b": b"LC3"})[:1024])])


def test_archives_write_nothing_and_follow_no_link(tmp_path):
    private = tmp_path / "private.txt"
    private.write_text("private")
    archive = tarred({str(tmp_path / "out.txt"): b"p62"}, link=private)
    assert [content for _, content in contents([Source.of_bytes("x", archive)])] == [b"p62"]
    assert list(tmp_path.iterdir()) == [private]


def test_nesting_is_limited():
    content = b"p62"
    for _ in range(limits.MAX_NESTING + 1):
        content = gzip.compress(content)
    with pytest.raises(InputError, match="nested deeper than the limit"):
        contents([Source.of_bytes("x", content)])


@pytest.mark.parametrize(
    ("limit", "value", "cause"),
    [
        ("MAX_UNPACKED_SIZE", 1500, "unpacks to more than"),
        ("MAX_MEMBERS", 1, "more than the limit of 1 files"),
        ("MAX_FILE_SIZE", 10, "Split it"),
    ],
)
def test_passing_a_limit_ends_the_archive_with_one_error(monkeypatch, zipped, limit, value, cause):
    monkeypatch.setattr(limits, limit, value)
    errors = []
    contents([Source.of_bytes("x", zipped(dict.fromkeys("abc", "p" * 1000)))], failed=errors.append)
    assert [cause in str(error) for error in errors] == [True]


def test_a_small_archive_may_not_unpack_to_a_huge_one(monkeypatch):
    monkeypatch.setattr(limits, "ANY_RATIO_BELOW", limits.MIB)
    with pytest.raises(InputError, match="the limit for an archive of its size"):
        contents([Source.of_bytes("x", gzip.compress(bytes(3 * limits.MIB)))])


def test_what_lies_before_a_cut_in_a_tar_is_read():
    errors = []
    cut = tarred({"a": b"p62", "b": bytes(2000)})[:2000]
    assert contents([Source.of_bytes("x", cut)], failed=errors.append) == [("x/a", b"p62")]
    assert errors
    assert all("cut off" in str(error) for error in errors)


@pytest.mark.parametrize("files", [3, 9])
def test_a_zip_of_too_many_files_is_refused_before_any_is_read(monkeypatch, zipped, files):
    monkeypatch.setattr(limits, "MAX_MEMBERS", 2)
    monkeypatch.setattr(zipfile, "ZIP_FILECOUNT_LIMIT", 2)
    archive, errors = zipped({f"{number}": "p62" for number in range(files)}), []
    if files > 4:
        monkeypatch.delattr(zipfile, "ZipFile")
    assert contents([Source.of_bytes("x", archive)], failed=errors.append) == []
    assert ["more than the limit of 2 files" in str(error) for error in errors] == [True]
