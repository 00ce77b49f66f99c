"""The grammar on model-written legends. `«…»` is a span, `^{…}` a superscript, `_{…}` italics."""

import re
from itertools import pairwise

import pytest
from hypothesis import given
from hypothesis import strategies as st

from bioid_core.linker.names.nomenclature import mend_spans, read_name
from bioid_core.recognizer.spans import FoundSpan
from bioid_core.text.captions import Caption
from bioid_core.text.markup import Markup


def parse(marked):
    text, spans, markup, opened = "", [], [], []
    for part in re.split(r"([«»}]|[_^]\{)", marked):
        if part == "«":
            start = len(text)
        elif part == "»":
            spans.append(FoundSpan(start, len(text), "gene"))
        elif part in ("^{", "_{"):
            opened.append((len(text), "sup" if part == "^{" else "italic"))
        elif part == "}":
            at, style = opened.pop()
            markup.append(Markup(at, len(text), style))
        else:
            text += part
    return Caption(id="", article="", text=text, markup=tuple(markup)), spans


def read(marked):
    caption, [span] = parse(marked)
    return read_name(caption, span.start, span.end)


def table(text):
    """A case on each line, with what it should give behind `→`."""
    return [tuple(map(str.strip, line.split("→"))) for line in text.strip().splitlines()]


MENDED = table("""
    phospho-«Smad1»/5/9 and «ERK1/2» → Smad1, Smad5, Smad9, ERK1, ERK2
    «CDK1/2» and si«Tet1»/2/3 → CDK1, CDK2, Tet1, Tet2, Tet3
    p«ERK1»/2 and «GSK3α»/β → ERK1, ERK2, GSK3α, GSK3β
    «IL-1α»/β, «RagA»/B and «Lin28a»/b → IL-1α, IL-1β, RagA, RagB, Lin28a, Lin28b
    «cyclin D1»/2 and «AMPKα1»/α2 → cyclin D1, cyclin D2, AMPKα1, AMPKα2
    «Sema3A»/3F and «Nrp1»&2 → Sema3A, Sema3F, Nrp1, Nrp2
    «Atg5» and 7, or «caspase‐3», ‐8 and ‐9 → Atg5, Atg7, caspase-3, caspase-8, caspase-9
    «HXT1», 2, 3 or 4 was deleted → HXT1, HXT2, HXT3, HXT4
    «Rab5A» and B → Rab5A, Rab5B
    «Hdac1»–3 and «Ythdf1-3» → Hdac1, Hdac2, Hdac3, Ythdf1, Ythdf2, Ythdf3
    the «Atg5»–12 conjugate → Atg5, Atg12
    «Zorb1»/2 → Zorb1, Zorb2
    «Atg5» and 7 µM rapamycin; «Rab5», 7 days; «Sox2» and 3 other genes → Atg5, Rab5, Sox2
    «Rab5a» and a control; «Smad2», 3 → Rab5a, Smad2
    «cdc15»-2, «Nkx2-5», «NEDD4»-1 and «Atg5»^{,7} → cdc15, Nkx2-5, NEDD4, Atg5
    «F4/80», «SOX9»/T, «HA»/T and «MreB» and C. crescentus → F4/80, SOX9, HA, MreB
    «lamin A»/C → lamin A/C
    «AT5»G10140, «At3»g21630.1 and Os03g0123400 → AT5G10140, At3g21630, Os03g0123400
    «SPBC11B»10.09, SPAC24B11.11c and ydr261cΔ → SPBC11B10.09, SPAC24B11.11c, ydr261c
    C46E1.3, Y105E8A.7 and «ZK180».5c at E14.5 → C46E1.3, Y105E8A.7, ZK180.5
    UAS-CG9925, «si»:ch211-1a19.3 and 2310057J18Rik → CG9925, si:ch211-1a19.3, 2310057J18Rik
    Rv0667, «PA»1234 and strain b1044 → Rv0667, PA1234
    l(2)gl, E(z), «Su»(var)3-9 and mt:«ND2» → l(2)gl, E(z), Su(var)3-9, mt:ND2
    «Cbr»-«tra-2» and Cel-fog-2 → tra-2, fog-2
    xyEx12[«Pmyo-3»::unc-54::«GFP»]; hsp-4p::«GFP» → myo-3, unc-54, GFP, hsp-4, GFP
    unc 13 and daf - 16 worms at age 1 day → unc 13, daf-16
    the srf-3-encoded and bus-4-dependent coat → srf-3, bus-4
    on top-1 of «Panc-1» → Panc-1
    «IL» - 6, «TNF»- α and «Akt» - 20 → IL-6, TNF-α, Akt
    «SCFCdc4», «APC»/C«Cdh1», «PP2A»^{Cdc55} and «APC»/C → Cdc4, Cdh1, Cdc55
    «SCF» and «APC»^{Min} → SCF, APC
    «Raf1»-«RBD», «Akt-PH», the «SH2» domain and «GST»-«RBD» → Raf1, Akt, GST, RBD
    H3K4me3, «H4K16ac» and H2BK120ub → H3, H4, H2B
    «hexokinase» II and «unc-119» III → hexokinase II, unc-119
    «EGF» receptor, «COX» IV and the «Src» kinase → EGF receptor, COX IV, Src
    «interleukin-1» receptor antagonist → interleukin-1 receptor antagonist
    «DR5»:GFP and «DR5»-deficient cells → DR5
    E. coli SpoT binds Hfq near relA. The Top panel has Amp → SpoT, Hfq, relA
    «Pfam»:DEAD, «niDf250» and the strain «JU1580» →
    «CYCD3»;1, b«HLH»93 and «amiRBR1» → CYCD3;1, bHLH93, RBR1
    «PWWP3»-MYC and «PTDH3»-«CDC20» → PWWP3, TDH3, CDC20
    the «RBD» of «Raf1» → Raf1
    «TNF» receptor-associated factor 6 → TNF receptor-associated factor 6
    elav-Gal4; UAS-yki and «GMR»>«hid» → elav, yki, hid
    Alb-Cre, AAV-Cre, «35S»::«FT» and Tg(kdrl:EGFP) → Alb, FT, kdrl
    «pSTM»::«GUS» and «Prox1»::«GFP», «PdhS»-YFP → STM, GUS, Prox1, GFP, PdhS
    cdc15-2, rad52Δ, ΔrecA and Atg7fl/fl → cdc15, rad52, recA, Atg7
    «BRAFV600E», «KIF18A», «PPP1R15A» and «flc-3» plants → BRAF, KIF18A, PPP1R15A, flc
    «dnaA46», «PsulA»-«gfp», tau-P301L and «mitfaw2»/w2 → dnaA, sulA, gfp, tau, mitfa
    «muIs84», «R72E10»-GAL4 and «LRRK2» «G2019S» by «CRISPR» → LRRK2
    a vegfaa morpholino and a control morpholino → vegfaa
""")


@pytest.mark.parametrize(("marked", "names"), MENDED)
def test_spans_are_completed(kb, marked, names):
    caption, spans = parse(marked)
    mended = mend_spans(caption, spans, kb)
    assert ", ".join(read_name(caption, *span[:2]).name for span in mended) == names


def test_a_species_prefix_stays_in_the_span_so_that_decisions_do_not_spread_across_it(kb):
    caption, spans = parse("«Cbr»-«tra-2» and «tra-2»")
    mended = mend_spans(caption, spans, kb)
    assert [caption.text[s.start : s.end] for s in mended] == ["Cbr-tra-2", "tra-2"]


def test_each_member_is_a_span_of_its_own_and_a_dash_stands_for_the_rest(kb):
    caption, spans = parse("«ERK1»/2 and «Mcm2»–7")
    mended = mend_spans(caption, spans, kb)
    assert [caption.text[s.start : s.end] for s in mended] == ["ERK1", "2", "Mcm2", "–", "7"]
    dash = read_name(caption, *mended[3][:2])
    assert (dash.name, *dash.further_members) == ("Mcm3", "Mcm4", "Mcm5", "Mcm6")


VARIANTS = table("""
    «unc-116»(e2310) → unc-116 → e2310
    «daf‐2(e1370)» → daf-2 → e1370
    «cyk-4» (or749ts) → cyk-4 → or749ts
    «ced-3»(lf) → ced-3 → lf
    «tph-1»(−) → tph-1 → (−)
    «unc-13»(RNAi) → unc-13 →
    «Atg7»fl/fl; → Atg7 → fl/fl
    «Atg5»−/− MEFs → Atg5 → −/−
    «Atg5-/-» MEFs → Atg5 → -/-
    «Pten» +/- mice → Pten → +/-
    «EGF» +/- serum → EGF →
    «Otof»+/+ → Otof →
    «Lats1»/2−/− → Lats1 → −/−
    «Kras»^{LSL-G12D/+} → Kras → LSL-G12D/+
    «Kras^{G12D}» → Kras → G12D
    «KrasG12D» → Kras → G12D
    «Apc»Min/+ → Apc → Min/+
    «gpr124»s984/+ → gpr124 → s984/+
    «kdrl»hu5088 → kdrl → hu5088
    MZ«oep» → oep → MZ
    _{«Pten»^{117}} → Pten → 117
    «ATG1»^{3,7–9} → ATG1 →
    «Scc2»^{1–181} → Scc2 → 1–181
    «p27^{Kip1}» → p27Kip1 →
    «CD4»^{+} and → CD4 →
    «CD4»+/CD8+ → CD4 →
    «ATP6»[1] → ATP6 → 1
    «PARP1» K548R, → PARP1 → K548R
    «LRRK2-G2019S» → LRRK2 → G2019S
    «FtsZ»(D212A) → FtsZ → D212A
    «MreB»-D78C/C113S → MreB → D78C/C113S
    «YAP» S127/397A → YAP → S127/397A
    «TP53» p.Arg175His → TP53 → p.Arg175His
    of K510R-«Chd1» → Chd1 → K510R
    expressing G2019S «LRRK2» → LRRK2 → G2019S
    «Sox2»-T2A-GFP → Sox2 →
    «ER» T47D cells → ER →
    «KIF18A» → KIF18A →
    «Akt» (Ser473) → Akt → Ser473
    «NF-κB» (p65) → NF-κB →
    «Htt»-Q74 → Htt → Q74
    «H3»K27me3 → H3 → K27me3
    «H4K16ac» → H4 → K16ac
    «H3.3»K27M → H3.3 → K27M
    «cdc15»‐2 → cdc15 → cdc15‐2
    «bzr1-1»D → bzr1 → bzr1-1D
    «dnaA»46 → dnaA → dnaA46
    «phyB»-9 → phyB → phyB-9
    «cdc28»-as1 → cdc28 → cdc28-as1
    «nkx2-5» → nkx2-5 →
    «pom1»-3GFP → pom1 →
    «gga1»∆gga2∆ → gga1 → ∆
    gga1Δ«gga2» → gga2 →
    «ΔrecA» → recA → Δ
    «pub1»::kanR → pub1 → ::kanR
    «Shank3»ΔC → Shank3 → ΔC
    «Mdm2» Δ1-100 → Mdm2 → Δ1-100
    «ΔNp63» → ΔNp63 →
    «p53»-null → p53 → null
    «ATG5» KO cells → ATG5 → KO
    «Raf1»-RBD → Raf1 → RBD
""")


@pytest.mark.parametrize(("marked", "name", "variant"), VARIANTS)
def test_a_variant_is_as_written(marked, name, variant):
    assert read(marked)[:2] == (name, variant)


USES = table("""
    «elav»-Gal4 → tool
    elav-«Gal4» → tool
    «Gal4» binds →
    «ey»>hid → tool
    «CD4» > 200 →
    «Alb»-Cre → tool
    «Lgr5»-EGFP-IRES-CreERT2 → tool
    «Pax7»^{CreER/+} → tool
    «Atg7» Cre-negative →
    «Rosa26» → tool
    Tg(«fli1a»:EGFP) → tool
    Tg(-3.5«ubi»:loxP) → tool
    Tg(hsp70l:«dkk1»-GFP) →
    «sox10»:mRFP → tool
    «Pacdh-1»::GFP → tool
    P«myo-3»::unc-54::GFP → tool
    Pmyo-3::«unc-54»::GFP →
    «hsp-4»p::GFP → tool
    «DAF-16»::GFP →
    p«STM»::GUS → tool
    «PIN1»pro:PIN1-GFP → tool
    «CASP1»::mCherry-SYP122 → tool
    «GAL1»pr-Vps41 → tool
    p«Akt» levels →
    p«4E-BP1» levels →
    driven by the «myo-3» promoter → tool
    binding at the «Myc» promoter →
    «lin-15»(+) → tool
    ade2::«URA3» → tool
    «H2B»-mCherry → tool
    «H2B» ubiquitination →
    UAS-m«CD8»::GFP → tool
    the Golgi marker «GM130» → tool
    UAS-«yki» → studied
    «GAPDH» and β-actin served as loading controls → control
    «Actin» was probed to confirm equal loading → control
    «Thy1»-YFP mice → tool
    «TA3» was used as a negative control → control
    «Tubulin», loading control → control
    normalized to «Rpl32» → control
    «p53» levels. Actin is a loading control →
""")


@pytest.mark.parametrize(("marked", "use"), USES)
def test_a_use_is_read_only_where_it_is_written(marked, use):
    assert (read(marked).use or "") == use


@pytest.mark.parametrize(
    ("marked", "name", "organism", "is_systematic"),
    [
        ("«At1g12610.2»", "At1g12610", "3702", True),
        ("«F53A2.7a»", "F53A2.7", "6239", True),
        ("«SPAC24B11.11c»", "SPAC24B11.11c", "4896", True),
        ("«Ydr261cp»", "Ydr261c", "559292", True),
        ("«LOC100506098»", "LOC100506098", "", True),
        ("«Cbr-tra-2»", "tra-2", "6238", False),
        ("Ppa-«egl-4»", "egl-4", "54126", False),
        ("«AtSOG1»", "AtSOG1", "3702", False),
        ("Hs«Atg4»", "Atg4", "9606", False),
        ("Cre-«ERT2»", "ERT2", "", False),
        ("«EcR»", "EcR", "", False),
        ("«NRT1.1»", "NRT1.1", "", False),
    ],
)
def test_a_form_gives_its_organism(marked, name, organism, is_systematic):
    written = read(marked)
    assert (written.name, written.organism, written.is_systematic) == (
        name,
        organism,
        is_systematic,
    )


PIECES = [
    *"/-–,:()Δ 123aβ",
    " and ",
    "::",
    "ERK1",
    "unc-13",
    "H3K4",
    "SCF",
    "Cdc4",
    "l(2)gl",
    "UAS-",
]


@given(st.lists(st.sampled_from(PIECES), max_size=25).map("".join), st.sets(st.integers(0, 40)))
def test_any_spans_stay_apart_and_can_be_read(kb, text, cuts):
    caption, edges = (
        Caption(id="", article="", text=text),
        sorted(c for c in cuts if c <= len(text)),
    )
    spans = [FoundSpan(*each, "gene") for each in list(pairwise(edges))[::2]]
    mended = mend_spans(caption, spans, kb)
    assert all(0 <= span.start < span.end <= len(text) for span in mended)
    assert all(one.end <= other.start for one, other in pairwise(mended))
    assert all(read_name(caption, *span[:2]).name for span in (*spans, *mended))
