"""`fieldwalk import`: its peak memory on files at the limits, and its speed beside another checkout."""

import os
import subprocess
import sys
import zipfile
from argparse import ArgumentParser
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from pathlib import Path
from statistics import median
from typing import IO

from benchmarks.harness import ROOT, print_table
from benchmarks.speed.measure import folder, print_machine
from runtime.config import RuntimeConfig

LIMITS = RuntimeConfig()
ELEMENTS, PASSAGES = LIMITS.max_file_elements - 1000, LIMITS.max_import_passages - 1000
WORDS = "The spare keys hang in the grey cabinet behind reception"


@dataclass(frozen=True)
class Run:
    cpu_seconds: float
    peak_mb: int
    said: str


def run_import(checkout: Path, path: Path, options: Sequence[str]) -> Run:
    """Into a new store, by a process of its own."""
    environment = {name: value for name, value in os.environ.items() if not name.startswith("FIELDWALK_")}
    with folder(None) as scratch, (scratch / "log").open("w+") as log:
        command = [sys.executable, "-m", "api", "import", path, "--space", "s", "--data", scratch / "data"]
        environment["PYTHONPATH"] = str(checkout)
        child = subprocess.Popen([*command, *options], cwd=checkout, env=environment, stdout=log, stderr=log)
        _, status, used = os.wait4(child.pid, 0)
        child.returncode = os.waitstatus_to_exitcode(status)
        log.seek(0)
        said = " ".join(log.read().split())
    if child.returncode not in (0, 2):  # 2 is a refusal
        raise RuntimeError(f"the import failed: {said}")
    return Run(used.ru_utime + used.ru_stime, used.ru_maxrss * 1024 // 10**6, said)


def _write(file: IO[bytes], *parts: Iterable[str]) -> None:
    """In pieces, since a child's peak starts from its parent's."""
    file.writelines(piece.encode() for part in parts for piece in part)


def _csv(file: IO[bytes], rows: int = PASSAGES) -> None:
    _write(file, ["id,name,city,note\n"], (f"{n},Item {n},Lyon,{WORDS}\n" for n in range(rows)))


def _wide_csv(file: IO[bytes]) -> None:
    header = ",".join(f"c{n}" for n in range(40)) + "\n"
    _write(file, [header], (",".join(str(n % 97 + k) for k in range(40)) + "\n" for n in range(PASSAGES)))


def _zipped_csv(file: IO[bytes]) -> None:
    with zipfile.ZipFile(file, "w", zipfile.ZIP_DEFLATED, compresslevel=1) as archive:
        for number in range(3):
            with archive.open(f"{number}.csv", "w") as member:
                _csv(member, 650_000)


def _text(file: IO[bytes]) -> None:
    """One emoji makes Python hold four bytes for each character."""
    line = f"{WORDS}. " * 8 + "\n\n"
    _write(file, ["🙂"], (line for _ in range(LIMITS.max_file_bytes // len(line) - 1)))


def _markdown(file: IO[bytes]) -> None:
    _write(file, (f"- Key {n}\n" for n in range(ELEMENTS)))


def _html(file: IO[bytes]) -> None:
    _write(file, (f"<p>{WORDS} {n}.\n" for n in range(ELEMENTS)))


def _json(file: IO[bytes]) -> None:
    _write(file, ["["], ('{"a":{}},' for _ in range(ELEMENTS * 8 // 3)), ["{}]"])


def _office(file: IO[bytes], blank: Callable[[Path], None], part: str, mark: str, new: Iterable[str]) -> None:
    """An empty Office file, with XML put in after `mark`."""
    with folder(None) as scratch:
        blank(scratch / "blank")
        with zipfile.ZipFile(scratch / "blank") as source, zipfile.ZipFile(file, "w") as archive:
            for name in set(source.namelist()) - {part}:
                archive.writestr(name, source.read(name))
            before, found, after = source.read(part).decode().partition(mark)
            with archive.open(part, "w") as member:
                _write(member, [before, found], new, [after])


def _docx(file: IO[bytes]) -> None:
    from docx import Document

    lines = (f"<w:p><w:r><w:t>{WORDS} {n}.</w:t></w:r></w:p>" for n in range((ELEMENTS - 30_000) // 6))
    _office(file, lambda path: Document().save(str(path)), "word/document.xml", "<w:body>", lines)


def _xlsx(file: IO[bytes]) -> None:
    from openpyxl import Workbook

    rows = ("<row>" + f"<c><v>{n}</v></c>" * 9 + "</row>" for n in range(PASSAGES))
    _office(file, Workbook().save, "xl/worksheets/sheet1.xml", "<sheetData>", rows)


FILES: dict[str, Callable[[IO[bytes]], None]] = {
    "rows.csv": _csv,
    "wide.csv": _wide_csv,
    "csv.zip": _zipped_csv,
    "long.txt": _text,
    "list.md": _markdown,
    "page.html": _html,
    "values.json": _json,
    "text.docx": _docx,
    "rows.xlsx": _xlsx,
}


def memory(names: Sequence[str], options: Sequence[str]) -> None:
    rows = []
    for name in names:
        with folder(None) as scratch:
            with (scratch / name).open("wb") as file:
                FILES[name](file)
            run = run_import(ROOT, scratch / name, options)
            size = (scratch / name).stat().st_size // 10**6
        rows.append([name, size, run.peak_mb, round(run.cpu_seconds), run.said[:110]])
    print_table(["file", "MB", "peak MB", "CPU s", "result"], rows)


def speed(docs: Path, other: Path, rounds: int, options: Sequence[str]) -> None:
    """The checkouts take turns."""
    runs = [[run_import(each, docs, options) for each in (other, ROOT)] for _ in range(rounds)]
    if refused := [run.said for pair in runs for run in pair if "added" not in run.said]:
        raise RuntimeError(refused[0])
    theirs, ours = (median(run.cpu_seconds for run in each) for each in zip(*runs, strict=True))
    print_table(["CPU s, other", "CPU s, this", "ratio"], [[theirs, ours, ours / theirs]])


def main() -> None:
    parser = ArgumentParser(description=__doc__, epilog="Other options go to `fieldwalk import`.")
    kinds = parser.add_subparsers(dest="kind", required=True)
    kinds.add_parser("memory").add_argument("--only", nargs="+", choices=FILES, default=list(FILES))
    against = kinds.add_parser("speed")
    against.add_argument("folder", type=Path)
    against.add_argument("checkout", type=Path)
    against.add_argument("--rounds", type=int, default=3)
    args, options = parser.parse_known_args()
    print_machine()
    if args.kind == "memory":
        memory(args.only, options)
    else:
        speed(args.folder.resolve(), args.checkout.resolve(), args.rounds, options)


if __name__ == "__main__":
    main()
