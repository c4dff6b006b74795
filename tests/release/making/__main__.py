import json
import lzma
import shutil
import sys
import tarfile
from pathlib import Path
from tempfile import TemporaryDirectory

from tests.release.installation import ON_SQLITE, Installation
from tests.release.making.filling import fill, train_models
from tests.release.making.recording import record
from tests.release.research import INPUTS
from tests.release.stored import DATA, RUNNING_VERSION

PACKAGES = ("annotation", "extraction", "kpweb", "static", "templates")


def main(checkout, scratch):
    release = Installation(shutil.copytree(INPUTS, scratch / "filled"), checkout, **ON_SQLITE)
    keys = fill(release)
    train_models(release)
    release.kpweb("backup", "backup.zip")

    # Recording changes things, so it works on a copy.
    copy = shutil.copytree(release.folder, scratch / "recorded")
    answers = record(Installation(copy, _with_marked_version(checkout, scratch), **ON_SQLITE), keys)
    recorded = json.dumps(answers, ensure_ascii=False).encode()

    files = [*release.home.rglob("*"), *release.folder.glob("models/*")]
    for content in [recorded, *(path.read_bytes() for path in files if path.is_file())]:
        for folder in (checkout, scratch, Path.cwd()):
            assert bytes(folder) not in content, f"The data holds the path {folder}."
    _pack(release.home)
    _pack(release.folder / "models")
    shutil.copyfile(release.folder / "backup.zip", DATA / "backup.zip")
    (DATA / "answers.json.xz").write_bytes(lzma.compress(recorded))
    (DATA / "keys.json").write_text(json.dumps(keys, indent=2) + "\n")


def _with_marked_version(checkout, scratch):
    """The release under another number, which tells the running version from a stored one."""
    marked = scratch / "marked"
    for package in PACKAGES:
        shutil.copytree(checkout / package, marked / package)
    (marked / "extraction/version.py").write_text(f'__version__ = "{RUNNING_VERSION}"\n')
    return marked


def _pack(folder):
    def without_owner(member):
        return member.replace(uid=0, gid=0, uname="", gname="", deep=False)

    with tarfile.open(DATA / f"{folder.name}.tar.xz", "w:xz") as archive:
        archive.add(folder, folder.name, filter=without_owner)


with TemporaryDirectory() as temporary:
    main(Path(sys.argv[1]).resolve(), Path(temporary))
