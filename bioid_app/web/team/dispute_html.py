"""A dispute as HTML: its caption with each side's spans marked. All text is escaped."""

from collections.abc import Sequence
from html import escape

from bioid_app.team.disputes import Dispute, Side
from bioid_core.genes.mentions import NO_VARIANT
from bioid_core.kb.lookup.base import KnowledgeBase
from bioid_core.text.identifiers import identifier_url
from db.records import Decision, LinkedId, Place

STYLE = """<style>
.dispute { overflow-wrap: anywhere; line-height: 1.55; }
.dispute mark { color: inherit; padding: 0.05em 0.15em; border-radius: 0.2em; font-weight: 600;
  background: #d98a0b38; border-bottom: 2px solid #d98a0b; }
.dispute mark.gene { background: #14a39433; border-color: #14a394; }
.dispute mark.none { background: none; border-bottom: 2px dotted #888; }
.dispute small { opacity: 0.8; font-size: 0.86em; }
.dispute a { color: inherit; }
</style>"""


def in_context(dispute: Dispute) -> str:
    marked = _marked(dispute, [dispute.place], "", 170)
    caption = dispute.caption
    where = f"{caption.article} · {caption.id}" if dispute.ruling else caption.id
    return f'<div class="dispute"><small>{escape(where)}</small> &ensp;{marked}</div>'


def side_by(kb: KnowledgeBase, dispute: Dispute, side: Side) -> str:
    places = [gene.place for gene in side.genes]
    who = f"<small>{escape(side.curator)}</small>"
    if side is dispute.ruling:
        at = max(side.decisions, key=lambda decision: decision.id).at
        who = f"<b>Ruling</b> <small>by {escape(side.curator)}, {at:%Y-%m-%d %H:%M} UTC</small>"
    lines = [
        who,
        _marked(dispute, places or [dispute.place], "gene" if places else "none", 14),
        *(_answer(kb, gene) for gene in side.genes),
    ]
    if not side.genes:
        how = "rejected" if side.rejections else "left unmarked in a complete caption"
        notes = dict.fromkeys(f"“{each.note}”" for each in side.rejections if each.note)
        lines.append(f"<b>Not a gene</b> <small>{escape(' · '.join([how, *notes]))}</small>")
    return f'<div class="dispute">{"<br>".join(lines)}</div>'


def _marked(dispute: Dispute, places: Sequence[Place], style: str, around: int) -> str:
    text = dispute.caption.text
    first = max(0, min(places[0].start, dispute.place.start) - around)
    last = max(dispute.place.end, *(place.end for place in places)) + around
    # Widened to whole words, where there is a space nearby.
    first = at = text.rfind(" ", max(0, first - 20), first) + 1 or (first if first > 20 else 0)
    last = max(last, text.find(" ", last, last + 20)) if last + 20 < len(text) else len(text)
    parts = ["…" * (first > 0)]
    for place in places:
        start, end = max(at, place.start), max(at, place.end)
        parts += escape(text[at:start]), f'<mark class="{style}">{escape(text[start:end])}</mark>'
        at = end
    return "".join([*parts, escape(text[at:last]), "…" * (last < len(text))])


def _answer(kb: KnowledgeBase, gene: Decision) -> str:
    said = ", ".join(_entry(kb, pick) for pick in gene.picks) or "<b>No ID</b>"
    if gene.family:
        members = ", ".join(pick.symbol or pick.identifier for pick in gene.picks)
        organisms = ", ".join({kb.organisms.label(p.tax_id): 0 for p in gene.picks if p.tax_id})
        name = escape(gene.family.partition(":")[2])
        said = f"<b>{name} family</b> {escape(organisms)} <small>{escape(members)}</small>"
    how = {"applied": "applied from another mention", "bulk": "accepted in bulk"}.get(gene.how)
    role = gene.role if gene.role_confirmed else ""
    variant = gene.variant.removeprefix(NO_VARIANT) and f"variant {gene.variant}"
    remarks = filter(
        None, (gene.kind, role, variant, gene.reason, how, gene.note and f"“{gene.note}”")
    )
    return f"{said} <small>· {escape(' · '.join(remarks))}</small>"


def _entry(kb: KnowledgeBase, pick: LinkedId) -> str:
    link = escape(pick.identifier)
    if url := identifier_url(pick.identifier):
        link = f'<a href="{escape(url)}" target="_blank" rel="noreferrer">{link}</a>'
    if not pick.key:
        return f"{link} <small>unverified</small>"
    organism = escape(kb.organisms.label(pick.tax_id))
    retired = ", since retired" if kb.is_retired(pick.identifier) else ""
    return f"<b>{escape(pick.symbol)}</b> {organism} <small>{link}{retired}</small>"
