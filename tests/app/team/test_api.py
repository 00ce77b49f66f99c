import json
import subprocess
import sys
import time
from pathlib import Path

import pytest
import requests

from benchmarks.harness import AppServer
from bioid_app.access.tokens import create_token
from bioid_app.access.users import OPERATOR
from bioid_app.api.admission import MAX_JSON
from bioid_app.articles import projects
from db.store import FILE_NAME, Store, sqlite_url

TEXT = "𝛼 Immunoblot of p62 in HeLa cells."


class Api:
    def __init__(self, url, store):
        self.url, self.store = url, store
        self.tokens = {
            name: create_token(store, OPERATOR, name, "test", admin=name == "admin")
            for name in ("curator-a", "curator-b", "admin")
        }

    def __call__(self, path, body=None, *, by="curator-a", headers=None, data=None, **query):
        return requests.request(
            "GET" if body is None and data is None else "POST",
            f"{self.url}/api/v1/{path}",
            json=body,
            data=data,
            params=query,
            headers={"Authorization": f"Bearer {self.tokens.get(by, by)}", **(headers or {})},
        )

    def add(self, project):
        body = {"project": project, "captions": [{"text": TEXT, "article": "PMC1"}]}
        (number,) = self("captions", body).json()["articles"]
        return self(f"articles/{number}").json()

    def exported(self, project, **options):
        reply = self("export", project=project, **options)
        mentions = [m for line in reply.iter_lines() for m in json.loads(line)["mentions"]]
        return [each["identifiers"] for each in mentions], reply.headers.get("BioID-Left-Out", "")


@pytest.fixture(scope="module")
def api(kb, tmp_path_factory):
    home = tmp_path_factory.mktemp("api")
    (home / "kb").mkdir()
    (home / "kb" / kb.path.name).hardlink_to(kb.path)
    with Store(sqlite_url(home / FILE_NAME)) as store, AppServer(home) as server:
        yield Api(server.url, store)


def decide(article, number, key, start=16, **more):
    span = {"caption": article["captions"][0]["id"], "start": start, "end": start + 3}
    verdict = {"span": span | {"text": "p62"}, "outcome": "linked", "chosen": [{"key": key}]}
    return {"type": "decide", "number": number, "article": article["id"], "verdict": verdict} | more


def test_annotate_gives_what_the_library_gives_and_stores_nothing(api, pipeline):
    before = api("projects").json()
    reply = api("annotate", {"captions": [{"text": TEXT, "organism": "mouse"}]}).json()
    expected = pipeline.annotate(TEXT, organism="mouse").to_dict()["mentions"]
    assert reply["captions"][0]["mentions"] == expected != []
    assert (reply["model"], api("projects").json()) == (pipeline.version, before)


def test_search(api):
    (first, *_) = api("entries", query="sqstm1", organism="mouse").json()
    assert (first["key"], first["uniprot"]) == ("NCBI gene:18412", ["Q64337"])


def test_from_a_caption_to_an_export(api):
    article = api.add("Round trip")
    assert api.add("Round trip")["id"] == article["id"]
    deadline = time.monotonic() + 120
    while not article["has_suggestions"] and time.monotonic() < deadline:
        time.sleep(0.2)
        article = api(f"articles/{article['id']}").json()
    assert "p62" in [each["text"] for each in article["captions"][0]["suggestions"]]
    found, note = api.exported("Round trip")
    assert found == [] and note.startswith("The export holds no decided gene.")

    body = {"client": "trip", "events": [decide(article, 1, "8878")]}
    assert api("decisions", body).json() == {"last_number": 1, "repeated": [], "refused": []}
    body["events"] += [decide(article, 2, "8878", start=17), decide(article, 3, "18412")]
    reply = api("decisions", body)
    assert (reply.status_code, reply.json()["repeated"]) == (409, [1])
    assert [each["number"] for each in reply.json()["refused"]] == [2]
    assert api.exported("Round trip") == ([["Uniprot:Q64337"]], "")

    api(
        "decisions",
        {"client": "trip", "events": [{"type": "undo", "number": 4, "article": article["id"]}]},
    )
    (decision,) = api(f"articles/{article['id']}").json()["captions"][0]["decisions"]
    assert decision["identifiers"] == ["Uniprot:Q13501"]
    assert api("articles", project="Round trip").json()[0]["curators"] == ["curator-a"]
    assert api("export", project="Round trip", to="xlsx").content.startswith(b"PK")


def test_blind_work_stays_hidden_and_only_an_admin_settles_it(api):
    article = api.add("Blind")
    projects.set_blind_share(api.store, OPERATOR, projects.project_named(api.store, "Blind").id, 1)
    api("decisions", {"client": "blind", "events": [decide(article, 1, "8878")]})
    assert api(f"articles/{article['id']}", by="curator-b").json()["captions"][0]["decisions"] == []
    for reader in ("curator-b", "admin"):
        found, note = api.exported("Blind", by=reader)
        assert found == [] and "others decided in 1 blind article" in note
    api("decisions", {"client": "blind", "events": [decide(article, 1, "18412")]}, by="curator-b")
    assert api.exported("Blind", by="curator-b", mine=True)[0] == [["Uniprot:Q64337"]]
    found, note = api.exported("Blind", by="admin")
    assert (found, "1 span on which curators disagree" in note) == ([], True)

    ruling = {"client": "ruling", "events": [decide(article, 1, "8878", adjudicating=True)]}
    assert api("decisions", ruling).status_code == 403
    assert api("decisions", ruling, by="admin").ok
    assert api.exported("Blind", by="admin") == ([["Uniprot:Q13501"]], "")


def test_a_file_is_added_whole_or_not_at_all(api):
    good = b'{"text": "Blot of p53."}\n{"text": "Blot of MDM2."}\n'
    reply = api("files", data=good + b'{"text": ', name="a.jsonl", project="Files")
    assert (reply.status_code, "a.jsonl: line 3" in reply.json()["detail"]) == (400, True)
    assert api("files", data=good, name="a.jsonl", project="Files").json()["captions"] == 2


def test_bad_requests_get_a_status_and_a_cause(api):
    as_json, one = {"Content-Type": "application/json"}, {"text": "p53"}
    undo = {"type": "undo", "number": 1, "article": 1}
    replies = [
        (api("annotate", data=b"{", by="wrong", headers=as_json), 401, "unknown"),
        (api("projects", headers={"Authorization": ""}), 401, "Send a token"),
        (api("projects", headers={"Origin": "http://other.example"}), 403, "other sites"),
        (api("projects", headers={"Host": "other.example"}), 403, "Host"),
        (api("annotate", data=b"{", headers=as_json), 422, "JSON"),
        (api("annotate", data=b"{}"), 422, "Content-Type"),
        (api("annotate", data=b"[" * 100_000, headers=as_json), 400, "body"),
        (api("annotate", {"captions": [{"text": " "}]}), 422, "captions.0.text"),
        (api("annotate", {"captions": [{"text": "\ud800"}]}), 422, "captions.0.text"),
        (api("annotate", {"captions": [one | {"organism": "dragon"}]}), 400, "dragon"),
        (api("annotate", {"captions": [{"text": "x" * 90_000}] * 3}), 413, "characters"),
        (api("annotate", data=b" " * (MAX_JSON + 1), headers=as_json), 413, "4 MB"),
        (api("annotate", data=iter([b" " * MAX_JSON, b" "]), headers=as_json), 413, "4 MB"),
        (api("captions", {"project": " ", "captions": [one]}), 400, "name"),
        (api("decisions", {"client": "x", "events": [undo, undo]}), 400, "no two"),
        (api("entries", query="GeneID:0"), 400, "not a GeneID"),
        (api("articles/999999"), 404, "no article"),
        (api("export", project="Absent"), 404, "no project"),
        (api("absent"), 404, "Not Found"),
    ]
    for reply, status, cause in replies:
        assert (reply.status_code, cause in reply.text) == (status, True), reply.text


def test_schemathesis_finds_no_fault(api, tmp_path):
    api.add("Default")
    settings = Path(__file__).with_name("schemathesis.toml")
    command = [Path(sys.executable).with_name("schemathesis"), "--config-file", settings, "run"]
    command += [f"{api.url}/api/openapi.json", "--max-examples=10", "--phases=examples,fuzzing"]
    command += ["--seed=1", "--header", f"Authorization: Bearer {api.tokens['admin']}"]
    done = subprocess.run(command, cwd=tmp_path, capture_output=True, text=True)
    assert done.returncode == 0, done.stdout + done.stderr
    assert "Tested: 9" in done.stdout
