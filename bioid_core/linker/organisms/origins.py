"""Whether a mention is the cells' own gene, or one that was brought in from any species."""

import re
from typing import Literal

Origin = Literal["host", "construct", ""]

_HOST_BEFORE = re.compile(
    r"(?:\b(?:si|sh|sg)|(?:[is]RNA|shRNA|RNAi|antibod\w+)s? (?:against|targeting|to|for)"
    r"|(?:down|out|pletion|letion|oss|cing) of|[Ee]ndogenous|[Aa]nti|\bα|lacking|stained for|Δ)"
    r"[ ‐-]?$"
)
_HOST_AFTER = re.compile(
    r"[ ‐-]?(?:[−–+-]/|Δ$|fl|KO|KD|knock|s[ihg]RNA|RNAi|mRNA|deficien|deplet|null|antibod"
    r"|(?:immuno)?stain|positive|morph)"
)
_TAG = r"(?i:[gyrc]fp|cherry|flag|\bha|myc|gst|his|v5|strep|halo|luc|venus|mbp)"
_CONSTRUCT_BEFORE = re.compile(
    rf"(?:{_TAG}[0-9]?(?:.tagged)?[ ‐–:-]+|(?:[Rr]ecombinant|[Pp]urified|[Ee]xogenous|ectopic|WT"
    r"|[Oo]verexpress\w+(?: of)?|expressing|(?:transfected|transduced|reconstituted) with) )$"
)
_CONSTRUCT_AFTER = re.compile(
    rf"[‐–:-]+[0-9xem]*{_TAG}|[ (‐-]?(?:[A-Z][0-9]{{2,4}}[A-Z]\b|WT|[Δ∆][A-Z0-9]|[0-9]+[–‐-][0-9]+)"
    r"| (?:construct|plasmid|cDNA|overexpress|variant|fragment)"
)
_REACH = 30


def origin_of(text: str, start: int, end: int) -> Origin:
    before = text[max(0, start - _REACH) : start]
    if _CONSTRUCT_BEFORE.search(before) or _CONSTRUCT_AFTER.match(text, end):
        return "construct"
    return "host" if _HOST_BEFORE.search(before) or _HOST_AFTER.match(text, end) else ""
