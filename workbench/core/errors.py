"""The two ways in which work ends early on purpose."""


class InputError(ValueError):
    """Something the user gave cannot be used. The message is one plain sentence or two."""


class Cancelled(Exception):
    """The user asked for the work to stop."""
