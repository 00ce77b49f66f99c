import io

import pytest
from PIL import Image
from starlette.applications import Starlette
from starlette.testclient import TestClient

from bioid_app.web import figures
from bioid_core.formats.files.images import SMALL_SIDE, encoded

NAME = f"{'0' * 64}.jpg"


@pytest.fixture
def get(tmp_path, monkeypatch):
    monkeypatch.setenv("BIOID_HOME", str(tmp_path))
    (tmp_path / "figures").mkdir()

    def get(content, query):
        (tmp_path / "figures" / NAME).write_bytes(content)
        with TestClient(Starlette(routes=[figures.route()])) as client:
            return client.get(f"/figures/{NAME}{query}").content

    return get


def test_a_figure_is_served_whole_or_small(get):
    jpeg = encoded(Image.new("RGB", (2000, 1000), "red"))
    assert get(jpeg, "") == jpeg
    assert Image.open(io.BytesIO(get(jpeg, "?small"))).size == (SMALL_SIDE, SMALL_SIDE // 2)
    assert get(jpeg[:900], "?small") == jpeg[:900]
