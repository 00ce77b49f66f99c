"""What the version in use descends from."""

from bioid_core.models import versions

_SHIPPED_NAMES = "shipped-"


def base_number() -> int:
    """Starting afresh from the shipped or imported model lets an undone decision be forgotten."""
    number = versions.active_number()
    base = versions.read_version(versions.folder_of(number)).base
    return number if base is None else base


def upgrade_advice() -> str:
    """An upgrade leaves the version in use alone, even if a better model came with it."""
    known = {each.version: each for each in versions.versions()}
    active, shipped = known.get(versions.active_number()), known[versions.SHIPPED].name
    if active is None:
        return ""
    is_own = active.base == versions.SHIPPED
    origin = (active if is_own or active.base is None else known.get(active.base, active)).parent
    if not origin.startswith(_SHIPPED_NAMES) or origin == shipped:
        return ""
    step = "Use it as it is, or retrain" if is_own else "Use it, and then retrain"
    return (
        f"{active.name} is in use, and builds on {origin}. This release comes with a better model, "
        f"{shipped}. {step} to have it learn your decisions."
    )
