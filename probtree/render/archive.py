"""Zip files, such as those of PowerPoint and Word."""

from io import BytesIO
from zipfile import ZIP_DEFLATED, ZipFile, ZipInfo


def without_dates(archive: BytesIO) -> bytes:
    """A zip file notes when each part was written, which would make every run's bytes differ."""
    repacked = BytesIO()
    with ZipFile(archive) as source, ZipFile(repacked, "w") as target:
        for name in source.namelist():
            target.writestr(ZipInfo(name), source.read(name), ZIP_DEFLATED)
    return repacked.getvalue()
