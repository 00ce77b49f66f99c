import pytest

FIGURE = "<fig><label>Figure 1</label><caption><p>Blot.</p></caption></fig>"
STRAINS = """<table-wrap><label>Table 1.</label><caption><p>Strains.</p></caption><table>
<thead><tr><th>Kind</th><th>Name</th><th>Source</th></tr></thead>
<tbody><tr><td rowspan="2">Strain</td><td><italic>Atg5</italic><sup>fl/fl</sup></td><td>RIKEN</td>
</tr><tr><td>ATG1<xref ref-type="table-fn">3</xref><break/>mutant</td><td/></tr>
<tr><td colspan="2">Plasmids</td><td>Addgene</td></tr></tbody></table>
<table-wrap-foot><fn><p>From yeast.</p></fn></table-wrap-foot></table-wrap>"""


def article(body="", back="", after=""):
    return f"<article><body>{FIGURE}{body}</body><back>{back}</back>{after}</article>"


def file(label, caption, inside=""):
    return (
        f"<supplementary-material><label>{label}</label><caption>{caption}</caption>{inside}"
        "</supplementary-material>"
    )


@pytest.mark.parametrize(
    "content",
    [
        article(STRAINS),
        article(f"<p><list><list-item><p>{STRAINS}</p></list-item></list></p>"),
        article(back=f"<app-group><app>{STRAINS}</app></app-group>"),
        article(after=f"<floats-group>{STRAINS}</floats-group>"),
    ],
)
def test_a_table_row_by_row_wherever_it_stands(read, content):
    passages = read(content)[0].paper.passages
    assert [(passage.kind, passage.text) for passage in passages] == [
        ("paragraph", "Strains."),
        ("row", "Kind\tName\tSource"),
        ("row", "Strain\tAtg5fl/fl\tRIKEN"),
        ("row", "Strain\tATG1 mutant"),
        ("row", "Plasmids\t\tAddgene"),
        ("paragraph", "From yeast."),
    ]
    assert {passage.label for passage in passages} == {"Table 1"}


def test_the_back_matter_without_its_formalities(read):
    back = """<ack><p>We thank.</p></ack><sec><title>Funding</title><p>A grant.</p></sec>
    <sec><title>Methods</title><sec><title>Mice</title><p>Mice were bred.</p></sec></sec>
    <app-group><app><title>Appendix 1</title><p>More.</p></app></app-group>
    <glossary><def-list><def-item><term>Lat</term><def><p>latran</p></def></def-item></def-list>
    </glossary><ref-list><p>Cited.</p></ref-list>"""
    passages = read(article(back=back))[0].paper.passages
    assert [(passage.where, passage.text) for passage in passages] == [
        ("Methods", "Mice were bred."),
        ("Appendix 1", "More."),
        ("Abbreviations", "Lat\tlatran"),
    ]


@pytest.mark.parametrize(
    ("listed", "expected"),
    [
        (file("Figure S1", "<p>Loss of p62.</p><p>(0.45 MB TIF)</p>"), ["Figure S1"]),
        (file("S1 Fig", "<title>Loss of p62.</title><p>(TIF)</p>"), ["S1 Fig"]),
        (file("Additional file 1:", "<p>Figure S1. Loss of p62. (PDF 92 kb)</p>"), ["Figure S1"]),
        (file("", "<title>Additional file 1</title><p>Figure S1. Loss of p62.</p>"), ["Figure S1"]),
        (
            file("", "", "<media><caption><p>Fig. S1: Loss of p62.</p></caption></media>"),
            ["Fig. S1"],
        ),
        (
            file("1", "<p>Figure S1. Loss of p62.</p><p>Figure S2. Loss of p62.</p>"),
            ["Figure S1", "Figure S2"],
        ),
        (file("Figure S1", "<p>Click here for additional data file.</p>"), []),
        (file("Figure 1—source data 1.", "<p>Uncropped blots.</p>"), []),
        (file("Figure 1—figure supplement 1—source data 1.", "<p>Uncropped blots.</p>"), []),
        (file("Document S1", "<p>Figure S1 to S6.</p>"), []),
    ],
)
def test_supplementary_legends(read, legends, listed, expected):
    reports = []
    captions = read(article(listed), reports)
    assert legends(captions[1:]) == [(label, "Loss of p62.") for label in expected]
    assert ["supplementary files" in report for report in reports] == [True] * (not expected)


def test_what_is_said_of_other_files_is_kept_and_a_table_as_an_image_is_reported(read):
    reports, image = [], "<table-wrap><label>Table 2</label><graphic/></table-wrap>"
    (caption,) = read(article(file("Movie S1", "<p>Atg8 puncta.</p>") + image), reports)
    assert [(p.where, p.text) for p in caption.paper.passages] == [("Movie S1", "Atg8 puncta.")]
    assert '"Table 2", which is given only as an image' in reports[-1]
