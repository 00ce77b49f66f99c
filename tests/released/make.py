"""Made the files in `0.2.0/` with that release, from model-written captions. Never run it again
for that folder: it is kept to show what the files hold, and as a start for the next release's.
`0.1.0/` holds the same, except for the whole paper.

    git worktree add ../release 5d6c89a && cd ../release
    PYTHONPATH=. python PATH/TO/make.py PATH/TO/0.2.0

Its imports are the release's. It needs Chromium and PostgreSQL.
"""

import json
import lzma
import os
import random
import re
import shutil
import subprocess
import sys
import tempfile
from itertools import count, islice
from pathlib import Path

from bioid_app.learning.material import is_held_out
from PIL import Image
from readings import bioid, lines, scores, spans

from benchmarks.harness import AppServer, chromium
from benchmarks.postgres import Postgres, postgres_binaries
from bioid_app.access.users import OPERATOR, user_named
from bioid_app.articles import projects
from bioid_app.learning import automatic
from bioid_app.review import events
from bioid_app.review.recording import record
from bioid_app.team import adjudicating, assigning
from bioid_core.kb import open_knowledge_base, starter
from db import articles
from db.store import Store

RELEASE, OUT = Path.cwd(), Path(sys.argv[1]).resolve()
KB_DATA = RELEASE / "tests/core/kb/data"
HUMAN = {"ATG5": 9474, "ULK1": 8408, "p62": 8878, "p53": 7157, "MDM2": 4193, "EGFR": 1956}
MOUSE = {"Atg5": 11793, "p62": 18412, "p53": 22059, "Becn1": 56208}
SENTENCES = (
    "{cells} lacking {} were blotted for {} and {} after {n} h.",
    "Binding of {} to GFP-{} in {cells} depleted of {}, n = {n}.",
    "Levels of {}, {} and {} in lysates of {cells} at day {n}.",
)
PAPERS = {
    "PMC9000001": (
        "(A) 𝛃-tubulin and p62 in HeLa cells lacking ATG5. (B) p62 puncta with GFP and Blot.",
        "ULK1 and MDM2 bind p53 isoforms; EGFR and phospho-EGFR are controls for Zorp1.",
        "Scale bar, 10 µm.",
    ),
    "10.1000/invented.2": ("Atg5 and p62 in mouse fibroblasts.", "Becn1 and p53 in mouse liver."),
    "A paper that was deleted": ("EGFR in HeLa cells.",),
    "Unsent a": ("HeLa cells lacking ATG5 were blotted for ULK1 and EGFR after 2 h.",),
    "Unsent b": ("HeLa cells lacking MDM2 were blotted for EGFR and ULK1 after 3 h.",),
    "Read twice": ("ATG5 and p62 in HeLa cells.", "p53 binds MDM2 in HeLa cells."),
}
WHOLE_PAPER = """<article xmlns:xlink="http://www.w3.org/1999/xlink"><front><article-meta>
<article-id pub-id-type="pmc">9000003</article-id>
<article-id pub-id-type="pmid">99000003</article-id>
<article-id pub-id-type="doi">10.1000/invented.3</article-id>
<title-group><article-title>An invented paper on cargo in mouse cells</article-title></title-group>
<abstract><p>Mouse fibroblasts need <italic>Atg5</italic> to clear p62.</p></abstract>
</article-meta></front><body><sec><title>Results</title>
<p>Sequestosome 1 (p62) piled up in the mutant cells (Figure 1).</p>
<fig id="f1"><label>Figure 1</label><caption><p>(<bold>A</bold>) p62 and Cargo receptors in
<italic>Atg5</italic><sup>−/−</sup> mouse fibroblasts. (<bold>B</bold>) ULK1 and EGFR in HeLa
cells.</p></caption><graphic xlink:href="figure1.png"/></fig>
<fig id="f2"><label>Figure 2</label><caption><p>Levels of Becn1 and p53 in lysates of mouse
fibroblasts.</p></caption><graphic xlink:href="figure2.png"/></fig></sec>
<sec><title>Methods</title><p>A cDNA of human ULK1 was cloned behind GFP.</p></sec>
</body></article>"""
PROBES = (
    ("A", "Blot of [p62] and [p53]."),
    ("B", "[Atg5] and [P53] in human cells and in mice."),
    ("B", "Tumor necrosis factor ([TNF-α]) induces [sequestosome 1] but not [Becn1] mRNA."),
    ("C", "[ATG7] and [Atg8] in budding yeast, with [GFP]."),
    ("D", "Wings of [Dl] and [dl] flies."),
    ("E", "[gatekeeper], [Labgene1] and [Rgrw1] in HeLa cells lacking [Park2]."),
)
ACCESS = """format = 1
url = "https://curation.example.org"
cookie_secret = "invented-for-the-tests-and-no-secret"
admins = ["first@example.org"]
curators = ["Second@example.org"]

[provider]
server_metadata_url = "https://login.example.org/.well-known/openid-configuration"
client_id = "bioid"
client_secret = "invented-client-secret"
trust_unverified_email = true
"""
_clients = count(1)


def knowledge_base():
    """A small starter, two updates of it, and the lab's own names."""
    folder = Path("package/kb")
    folder.mkdir(parents=True)
    tables = {path.name: path.read_text() for path in (KB_DATA / "starter").iterdir()}
    header, *rows = tables["genes.tsv"].splitlines(keepends=True)
    for columns in starter.table("genes.tsv.xz"):
        for row in zip(*(columns[name] for name in header.split()), strict=True):
            rows += ["\t".join(row) + "\n"] * (row[1] in ("9474", "8408", "4193", "1956"))
    tables["genes.tsv"] = "".join([header, *sorted(rows, key=lambda row: row[:4] != "9606")])
    (folder / "organisms.tsv").write_text(tables.pop("organisms.tsv"))
    for name, text in tables.items():
        (folder / f"{name}.xz").write_bytes(lzma.compress(text.encode()))
    starter.PACKAGE_DATA = folder.parent.resolve()
    files = "mouse.gene_info", "mouse_uniprot.tsv", "gene_history", "sec_ac.txt"
    Path("gene_summary").write_text("#tax_id\tGeneID\tSummary\n10090\t11793\tAn invented one.\n")
    bioid("kb", "build", *(KB_DATA / f for f in files), "gene_summary", "--organism", "mouse")
    header = (KB_DATA / "mouse_uniprot.tsv").read_text().splitlines()[0]
    row = "Q0ZZY1|RGRW1_AMBME|reviewed|Invented regrowth factor|Rgrw1||||8296|Ambystoma mexicanum|"
    Path("axolotl.tsv").write_text("\n".join([header, row.replace("|", "\t"), ""]))
    bioid("kb", "build", "axolotl.tsv", "--organism", "8296")
    bioid("kb", "add-synonym", "gatekeeper", "8878")
    entry = "Labgene1", "999000001", "Q0ZZY2", "--name", "the lab's α-factor"
    bioid("kb", "add-entry", *entry, "--organism", "999001", "--organism-name", "Inventus novus")


def write_lines(path, records):
    Path(path).write_text("".join(f"{json.dumps(each)}\n" for each in records))


def gold(prefix, number, *, held_out=False):
    names = (name for n in count() if is_held_out(name := f"{prefix}-{n}") == held_out)
    for at, name in enumerate(islice(names, number)):
        genes, cells = (MOUSE, "mouse fibroblasts") if at % 2 else (HUMAN, "HeLa cells")
        chance = random.Random(name)
        for figure in range(1, 5):
            text = chance.choice(SENTENCES).format(
                *chance.sample(list(genes), 3), cells=cells, n=chance.randrange(100)
            )
            mentions = [
                {"start": found.start(), "end": found.end(), "kind": "gene"}
                | {"identifiers": [f"NCBI gene:{genes[found[0]]}"] if found[0] in genes else []}
                for found in re.finditer("|".join([*genes, "GFP"]), text)
            ]
            for mention, role in zip(mentions, ("intervention", "assayed"), strict=False):
                mention["role"] = role
            yield {"id": f"Figure {figure}", "article": name, "text": text, "mentions": mentions}


def probes():
    """Close calls, whose scores show a change in any of the linker's inputs."""
    for at, (article, marked) in enumerate(PROBES):
        mentions = [
            {"start": found.start() - 2 * n, "end": found.end() - 2 * n - 2, "kind": "protein"}
            for n, found in enumerate(re.finditer(r"\[.*?\]", marked))
        ]
        text = re.sub(r"[\[\]]", "", marked)
        yield {"id": str(at), "article": article, "text": text, "mentions": mentions}


def trained_models():
    write_lines(OUT / "probes.jsonl", probes())
    write_lines("train.jsonl", gold("train", 8))
    write_lines(OUT / "gold.jsonl", gold("test", 2))
    changes = {
        "recognizer": "word_width=12 whole_word_width=8 character_width=12 hidden_width=20 rank=24"
        " learning_rate=0.008 epochs=24 batch_captions=4 dropout=0.1 word_dropout=0.2 name_swaps=0",
        "linker": "word_width=8 hidden_width=8 learning_rate=0.002 epochs=6 batch_mentions=16"
        " dropout=0.1 embedding_steps=2",
    }
    small = [f"{part}.{each}" for part, written in changes.items() for each in written.split()]
    options = [word for change in small for word in ("--set", change)]
    bioid("train", "train.jsonl", "-o", "trained", *options)
    bioid("train", "train.jsonl", "--what", "language-model", "--width", 8, "-o", "context")
    for part in ("recognizer", "linker"):
        options += "--set", f"{part}.context=context/language_model.safetensors"
    bioid("train", "train.jsonl", "-o", "paper", "--preset", "paper", *options)
    shutil.copytree("paper", OUT / "trained-paper")
    for folder in ("trained", "paper"):
        found = bioid("annotate", OUT / "gold.jsonl", "--model", folder)
        assert found.count('"candidates"') > 20, "a model that finds nothing would prove nothing"
    bioid("models", "import", "trained")
    bioid("models", "activate", 1, "--no-suggest")


def add(project, *keys):
    captions = [
        {"id": f"Figure {at}", "figure": f"Figure {at}", "article": key, "text": text}
        for key in keys
        for at, text in enumerate(PAPERS[key], 1)
    ]
    captions[0] |= {"title": f"An invented paper: {keys[0]}", "abstract": "Cells were starved."}
    write_lines("captions.jsonl", captions)
    bioid("import", "captions.jsonl", "--project", project)


class Reader:
    """A curator in one article."""

    def __init__(self, store, curator, key):
        self.store, self.user = store, user_named(store, curator)
        with store.reading() as db:
            number = db.exec_driver_sql("SELECT id FROM articles WHERE key = ?", (key,)).scalar()
            self.article = articles.read_article(db, number)
        self.captions = list(self.article.captions)

    def spans(self, name, kind="protein", **more):
        return [
            {"caption": at, "start": m.start(), "end": m.end(), "text": name, "kind": kind, **more}
            for at, caption in self.article.captions.items()
            for m in re.finditer(re.escape(name), caption.text)
        ]

    def verdict(self, name, answer, kind="protein", added=False, **more):
        """`answer` is an outcome, or the chosen entries."""
        span = self.spans(name, kind, added=added)[0]
        if isinstance(answer, str):
            return {"span": span, "outcome": answer, **more}
        chosen = [
            each if isinstance(each, dict) else {"key": f"NCBI gene:{each}"} for each in answer
        ]
        return {"span": span, "outcome": "linked", "chosen": chosen, **more}

    def decide(self, name, answer, *, replaces=None, **more):
        verdict, also = self.verdict(name, answer, **more), self.spans(name)[1:]
        self.send("decide", verdict=verdict, also=also, replaces=replaces)

    def send(self, kind, **fields):
        kb = open_knowledge_base()
        usual = {"seconds": 2.5, "strategy": "order", "model": "v1", "knowledge_base": kb.version}
        event = {"type": kind, "number": 1, "article": self.article.id, **usual, **fields}
        event = events.EVENT.validate_python(event)
        receipt = record(self.store, kb, self.user, f"tab-{next(_clients)}", [event])
        assert not receipt.refusals, receipt


def half_done_paper(store):
    """With its prose and figures. Figure 2 is still open."""
    Path("jats").mkdir()
    Path("jats/paper.xml").write_text(WHOLE_PAPER)
    for number, colour in enumerate(("teal", "orange"), 1):
        Image.new("RGB", (240, 160), colour).save(f"jats/figure{number}.png")
    bioid("import", "jats", "--project", "Whole")
    a = Reader(store, "curator-a", "PMC9000003")
    text = a.article.captions[a.captions[0]].text
    panel = text.index("(B)"), len(text), [9606]
    a.send("local organisms", caption=a.captions[0], stretches=[panel])
    a.decide("Cargo receptors", [18412, 11793], family="FamPlex:Receptors", added=True)
    a.decide("Atg5", [11793], kind="gene")
    a.send("role", span=a.spans("Atg5", "gene", role="intervention")[0])
    answers = {"p62": 18412, "ULK1": 8408, "EGFR": 4193}
    a.send("bulk", verdicts=[a.verdict(n, [gene], doubt=0.1) for n, gene in answers.items()])
    a.send("decide", verdict=a.verdict("EGFR", [1956]), strategy="audit")
    a.send("complete", captions=a.captions[:1])


def every_kind_of_action(store):
    add("Autophagy", "PMC9000001", "10.1000/invented.2")
    a = Reader(store, "curator-a", "PMC9000001")
    a.send("organisms", organisms=[9606])
    shown = [["NCBI gene:23636", 0.5], ["NCBI gene:8878", 0.4]]
    a.decide("p62", [8878], shown=shown, no_id_score=0.1, note='"Sure", see Methods\n=α')
    a.decide("ATG5", [9474], kind="gene")
    a.decide("GFP", "no_id", reason="tag or reporter")
    a.decide("Blot", "rejected")
    a.decide("𝛃-tubulin", "no_id", reason="unclear", added=True)
    a.decide("ULK1", "skipped")
    a.decide("MDM2", "flagged", note="Ask the authors.")
    a.decide("p53", [{"key": "NCBI gene:7157", "accession": "P04637-2"}])
    a.decide("phospho-EGFR", "open", added=True)
    a.decide("EGFR", [1956, 8408], kind="gene")
    a.decide("Zorp1", [{"key": "Uniprot:Q0ZZY9", "symbol": "Zorp1", "tax_id": 9606}], added=True)
    a.decide("p53 isoforms", [7157], replaces=a.spans("p53")[0])
    a.send("complete", captions=a.captions)
    a.send("complete", captions=a.captions[1:2], done=False)
    b = Reader(store, "curator-β", "10.1000/invented.2")
    b.send("bulk", verdicts=[b.verdict("Atg5", [11793]), b.verdict("p62", [18412])])
    b.decide("Becn1", [56208], kind="gene")
    b.decide("p53", [7157])
    for step in ("undo", "undo", "redo"):
        b.send(step)

    add("Blind", "Read twice")
    bioid("project", "blind", "Blind", 100)
    a, b = (Reader(store, name, "Read twice") for name in ("curator-a", "curator-β"))
    assigning.assign(store, OPERATOR, [a.article.id], [a.user.name, b.user.name])
    for reader, p62, p53 in ((a, 8878, 7157), (b, 18412, 22059)):
        for name, gene in {"ATG5": 9474, "p62": p62, "p53": p53, "MDM2": 4193}.items():
            reader.decide(name, [gene])
        reader.send("complete", captions=reader.captions)
    judge = user_named(store, "curator-c")
    docket = adjudicating.docket(store, judge, a.article.id)
    adjudicating.settle(store, open_knowledge_base(), judge, docket, docket.groups[0], "curator-a")

    write_lines("decided.jsonl", [*gold("lab", 6), *gold("judged", 2, held_out=True)])
    bioid("import", "decided.jsonl", "--project", "Imported", "--as-decisions", "curator-a")
    write_lines("given.jsonl", gold("given", 1))
    bioid("import", "given.jsonl", "--project", "Archived")
    bioid("project", "archive", "Archived")
    half_done_paper(store)
    automatic.choose(store, OPERATOR, 5_000)
    add("Unsent by curator-a", "Unsent a")
    add("Unsent by curator-β", "Unsent b")
    add("Autophagy", "A paper that was deleted")
    gone = Reader(store, "curator-a", "A paper that was deleted")
    gone.decide("EGFR", [1956])
    projects.delete_articles(store, OPERATOR, [gone.article.id])
    tokens = {
        "admin": bioid("token", "create", "curator-c", "--admin").strip(),
        "curator": bioid("token", "create", "curator-β", "--label", "LIMS").strip(),
        "revoked": bioid("token", "create", "curator-a").strip(),
    }
    bioid("token", "revoke", 3)
    return tokens


def unsent_events(home):
    """What a browser keeps when the server is killed under a curator's hands."""
    kept = {}
    with chromium() as browser, AppServer(home, {"PYTHONPATH": str(RELEASE)}) as server:
        pages = {name: browser.new_context().new_page() for name in ("curator-a", "curator-β")}
        for name, page in pages.items():
            page.goto(
                f"{server.url}/review?curator={name}&project=Unsent by {name}", timeout=90_000
            )
            page.locator(".bd-answer").first.wait_for(timeout=90_000)
        server.kill()
        for name, page in pages.items():
            for key in ("Enter", "x", "u", "y", "b", "Home", "Enter", "d"):
                page.keyboard.press(key)
            storage = page.evaluate("({ ...localStorage })")
            kept[name] = {key: value for key, value in storage.items() if key.startswith("bioid")}
            assert len(kept[name]) == 6, kept[name]
    return kept


def postgresql_dump():
    with Postgres() as postgres:
        bioid("database", "move", url := postgres.new_database())
        command = [postgres_binaries() / "pg_dump", "--no-owner", "--rows-per-insert=500", url]
        dump = subprocess.run(command, capture_output=True, check=True).stdout.decode()
    return re.sub(r"(?m)^(--|\\(un)?restrict ).*\n", "", dump)


def main():
    os.environ["BIOID_HOME"] = str(home := Path.cwd() / "home")
    OUT.mkdir()
    knowledge_base()
    trained_models()
    with Store() as store:
        tokens = every_kind_of_action(store)
    bioid("retrain")
    bioid("models", "activate", 2)
    bioid("models", "export", 2, OUT / "exported-model.zip")
    unsent = unsent_events(home)
    bioid("kb", "live", "on")
    (OUT / "access.toml").write_text(ACCESS)
    (OUT / "unsent.json").write_text(json.dumps(unsent, indent=1) + "\n")
    bioid("training-data", "-o", OUT / "training-data.jsonl")
    bioid("backup", OUT / "backup.zip")
    (OUT / "postgresql.sql.xz").write_bytes(lzma.compress(postgresql_dump().encode()))
    models = {"trained": home / "models/1", "trained-paper": OUT / "trained-paper"}
    models["retrained"] = home / "models/2"
    said = {
        "tokens": tokens,
        "export": {
            name: lines("export", "--project", name)
            for name in ("Autophagy", "Blind", "Imported", "Archived", "Whole")
        },
        "agreement": lines("agreement", "--project", "Blind", "--json")[0],
        "models": lines("models", "--json")[0][1:],
        "spans": {name: spans(at, OUT / "gold.jsonl") for name, at in models.items()},
        "scores": {name: scores(at, OUT / "probes.jsonl") for name, at in models.items()},
        "lab": json.loads(bioid("kb", "lab", "--json")),
        "status": json.loads(bioid("kb", "status", "--json")),
    }
    (OUT / "said.json.xz").write_bytes(lzma.compress(json.dumps(said, indent=1).encode()))
    left_out = shutil.ignore_patterns("*.lock", "*.turn", "*.log", "*-wal", "*-shm", "running")
    assert not (home / "bioid.sqlite-wal").exists()
    shutil.copytree(home, OUT / "home", ignore=left_out)


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as work:
        os.chdir(work)
        main()
