def as_released(today, released):
    """Today's value without the fields that were added since, to compare with the release's."""
    if isinstance(today, dict) and isinstance(released, dict):
        return {key: as_released(today[key], released[key]) for key in released if key in today}
    if isinstance(today, list) and isinstance(released, list) and len(today) == len(released):
        return list(map(as_released, today, released))
    return today
