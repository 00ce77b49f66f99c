import io
import zipfile

import pytest

from bioid_core.formats import Source, read_source, write_captions


@pytest.fixture(scope="session")
def read():
    def read(content, reports=None, **options):
        data = content.encode() if isinstance(content, str) else content
        report = (reports if reports is not None else []).append
        return list(read_source(Source.of_bytes("input", data), report=report, **options))

    return read


@pytest.fixture(scope="session")
def written():
    def written(captions, format):
        stream = io.BytesIO()
        write_captions(captions, format, stream)
        return stream.getvalue()

    return written


@pytest.fixture(scope="session")
def zipped():
    def zipped(members):
        stream = io.BytesIO()
        with zipfile.ZipFile(stream, "w", zipfile.ZIP_DEFLATED) as archive:
            for name, content in members.items():
                archive.writestr(name, content)
        return stream.getvalue()

    return zipped


@pytest.fixture(scope="session")
def links():
    def links(caption):
        return [(caption.text[a.start : a.end], a.kind, a.identifiers) for a in caption.annotations]

    return links
