"""Errors whose message is written for the user."""


class BioidError(Exception):
    """Something the user can put right. The message names the cause and the next step."""


class InputError(BioidError, ValueError):
    """A file, text or option that cannot be used as given."""
