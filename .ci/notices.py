"""Print the licence notices of all that is built into the binary or the wheel: notices.py > docs/notices.txt"""

import json
import re
import subprocess
from pathlib import Path

TARGETS = ["x86_64-unknown-linux-gnu", "aarch64-apple-darwin", "x86_64-pc-windows-msvc"]
NOTICE = re.compile(r"licen[cs]e|copying|notice|copyright", re.IGNORECASE)
# The fonts and C libraries that crates bring along, under licences of their own.
BUNDLED = {"dejavu": "**/LICENSE*", "zstd-sys": "zstd/LICENSE", "liblzma-sys": "xz/COPYING.0BSD"}


def cargo(*arguments: str) -> str:
    return subprocess.run(["cargo", *arguments, "--locked"], capture_output=True, text=True, check=True).stdout


def notice_files(name: str, folder: Path) -> list[Path]:
    """Where a crate offers MIT among other licences, MIT is the one that is taken."""
    files = [path for path in folder.iterdir() if path.is_file() and NOTICE.match(path.name)]
    if any("MIT" in path.name.upper() for path in files):
        files = [path for path in files if not re.search("APACHE|ZLIB", path.name.upper())]
    return sorted({*files, *(folder.glob(BUNDLED[name]) if name in BUNDLED else [])})


def main() -> None:
    targets = [f"--target={target}" for target in TARGETS]
    tree = cargo("tree", "--workspace", "--edges=normal,no-proc-macro", "--prefix=none", *targets)
    linked = {tuple(line.split()[:2]) for line in tree.splitlines()}
    users: dict[str, list[str]] = {}
    texts: dict[str, str] = {}
    for package in json.loads(cargo("metadata", "--format-version=1"))["packages"]:
        name = package["name"]
        if package["source"] and (name, "v" + package["version"]) in linked:
            files = notice_files(name, Path(package["manifest_path"]).parent)
            unwritten = f"Licensed under {package['license']} by {', '.join(package['authors']) or 'its authors'}."
            for text in [path.read_text(encoding="utf-8").strip() for path in files] or [unwritten]:
                words = " ".join(text.split())
                texts.setdefault(words, text)
                users.setdefault(words, []).append(name)
    font = (Path(__file__).parent.parent / "src/show/plot/fonts/LICENSE").read_text(encoding="utf-8").strip()
    texts[font], users[font] = font, ["Liberation Serif"]
    print("evaluate is built with the following work of others, and with Rust's standard library (MIT).")
    for words, names in users.items():
        print("", "=" * 79, ", ".join(dict.fromkeys(names)), "=" * 79, texts[words], sep="\n")


if __name__ == "__main__":
    main()
