"""Finding the files of a folder."""

import os
from pathlib import Path


def files_in(folder: str | os.PathLike[str]) -> list[Path]:
    """All below it, sorted, but those whose names begin with a dot. Links are followed, and no folder is entered twice.

    Nothing is passed over in silence: a broken link, a closed folder and a link to a folder above are listed as files.
    """
    if not os.path.isdir(folder):  # noqa: PTH112 (it never raises)
        return []
    top = Path(folder).resolve()
    files, entered, closed = list[Path](), {top}, list[OSError]()
    for parent, folders, names in os.walk(folder, onerror=closed.append, followlinks=True):
        paths = (Path(parent, name) for name in names if not name.startswith("."))
        files += [path for path in paths if os.path.isfile(path) or not os.path.exists(path)]  # noqa: PTH110, PTH113 (no pipes)
        listed, folders[:] = sorted(name for name in folders if not name.startswith(".")), []
        for name in listed:
            if (real := Path(os.path.realpath(Path(parent, name)))) in top.parents:
                files.append(Path(parent, name))
            elif real not in entered:
                entered.add(real)
                folders.append(name)
    return sorted([*files, *(Path(error.filename) for error in closed)])
