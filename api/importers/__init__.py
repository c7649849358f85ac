"""Files to memories. The readers are pure: bytes and a name go in, parcels of messages come out."""

from api.importers.formats import read_file
from api.importers.parcel import BrokenFileError, Parcel, UnsupportedFileError

__all__ = ["BrokenFileError", "Parcel", "UnsupportedFileError", "read_file"]
