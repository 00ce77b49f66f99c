"""The names of tags and reporters, folded."""

import re

TAG = re.compile(
    r"(?:[0-9]x|e|m|td|sf|pa|mt|mito)?(?:[gyrcb]fp|cherry|tomato|venus|dsred|cerulean|citrine|flag"
    r"|ha|gst|mbp|his[0-9]*|v5|tap|strep|halo|snap|cre(?:ert?2?)?|lacz|[fr]?luc(?:iferase)?"
    r"|renilla|betagal(?:actosidase)?|gcamp[0-9a-z]*|igg|dendra2?|eos2?|keima|kate2?)"
)
REPORTER = re.compile("[gyrc]fp|cherry|luc|flag")
"""Both are inputs of stored networks, and so never change."""

_REPORTER_WITHIN = re.compile("[gyrc]fp|cherry|(?<!g)luc(?!o|ine)|flag(?!ell)|scarlet|neongreen")
# Genes too, which need their context to be tags.
_SOMETIMES_TAGS = ("myc", "cmyc", "fc", "gal4", "t7", "ty", "gus", "hrp")


def may_be_tag(folded: str) -> bool:
    return (
        bool(TAG.fullmatch(folded) or _REPORTER_WITHIN.search(folded)) or folded in _SOMETIMES_TAGS
    )
