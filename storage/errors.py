"""The failure that users are meant to read."""


class ReelpulseError(Exception):
    """Its message is one line that names the cause and the cure; no traceback is shown."""


class StoreUnavailableError(ReelpulseError):
    """A database did not answer, so trying again may help."""
