"""Every stored format carries a version, so that an older Reelpulse never misreads or spoils it."""

from storage.errors import ReelpulseError


class NewerFormatError(ReelpulseError):
    def __init__(self, subject: str) -> None:
        super().__init__(f"A newer Reelpulse wrote {subject}: upgrade this one.")


def refuse_newer(subject: str, found_version: int, known_version: int) -> None:
    if found_version > known_version:
        raise NewerFormatError(subject)
