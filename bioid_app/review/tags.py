"""Tags and reporters, which a curator settles for a whole article in one step."""

import re

from bioid_app.suggesting.answers import StoredAnswer
from bioid_core.text.folding import fold
from bioid_core.text.mentions import Mention

REASON = "tag or reporter"

_ALWAYS = re.compile(
    r"(?:[0-9]x?)?(?:(?:e|m|sf|tag)?[gycrb]fp|mcherry|tdtomato|dsred|mscarlet|mneongreen|flag|v5"
    r"|his6|6x?his|halotag|lacz|luciferase)"
)
# These name genes too, so they count only where the models propose none.
_SOMETIMES = re.compile(r"(?:[0-9]x?)?(?:ha|c?myc|his|gst|mbp|tap|strep|halo|snap|venus|luc|gus)")


def as_tag(mention: Mention, proposed: StoredAnswer) -> StoredAnswer | None:
    """The answer for a tag or reporter; None for any other mention."""
    name = fold(mention.text)
    if proposed.picks:
        return proposed if _ALWAYS.fullmatch(name) else None
    is_tag = proposed.reason == REASON or _ALWAYS.fullmatch(name) or _SOMETIMES.fullmatch(name)
    return StoredAnswer((), reason=REASON) if is_tag else None
