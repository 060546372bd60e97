#!/usr/bin/env python3
"""Times every command on an input and on one with about ten times the work.

    benches/commands.py target/release/knights [WORD...]

It prints a row for each pair, or for those that hold every WORD. Commands that use a database run
through `--db`, and then through `--access` to a coordinator, each from the same prepared one.
The CPU time includes the coordinator and its worker. One case needs `veripb` on the path.
"""

import argparse
import os
import random
import re
import resource
import shutil
import subprocess
import tempfile
import time
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager, nullcontext
from dataclasses import dataclass
from pathlib import Path

SECONDS_ALLOWED = 60
DB, ACCESS = "--db k.db", "--access k.owner.json"
TOUR_FORMATS = ["grid", "csv", "squares", "digits", "json"]
COVER_FORMATS = ["grid", "csv", "squares", "fen", "pace", "json"]
RULES = ["plain", "independent", "total"]

Step = str | Callable[[Path, str], None]


@dataclass
class Case:
    """A command with a `{}` for each of two inputs, and the steps that prepare it.

    A step is a command, or a function of the folder and the input that writes files.
    """

    command: str
    inputs: tuple[str, str]
    setup: Sequence[Step] = ()


def scatter(folder: Path, board: str) -> None:
    """Writes `holes.txt` and `fixed.txt`, each with about a twentieth of a board's squares."""
    rows, cols = map(int, board.split("x"))
    signs = random.Random(1)
    lines = ["".join(signs.choices("#N.", [1, 1, 18], k=cols)) for _ in range(rows)]
    grid = "\n".join(lines)
    (folder / "holes.txt").write_text(grid.replace("N", "."))
    (folder / "fixed.txt").write_text(grid.replace("#", "."))


def notch(folder: Path, board: str) -> None:
    """Writes `holes.txt`, with a square of each colour missing from the top row."""
    rows, cols = map(int, board.split("x"))
    lines = ["##".ljust(cols, "."), *["." * cols] * (rows - 1)]
    (folder / "holes.txt").write_text("\n".join(lines))


def puzzle(every: int) -> list[Step]:
    """The steps that write `puzzle.txt`: a tour with one in `every` of its numbers left."""

    def erase(folder: Path, _: str) -> None:
        def keep(visit: re.Match[str]) -> str:
            return visit[0] if (int(visit[0]) - 1) % every == 0 else "."

        tour = re.sub(r"#.*\n", "", (folder / "t.txt").read_text())
        (folder / "puzzle.txt").write_text(re.sub(r"\d+", keep, tour))

    return ["tour {} --method backtrack -o t.txt", erase]


def file_cases() -> Iterator[Case]:
    """The commands that need no database."""
    yield Case("tour {}", ("318", "1006"))
    yield Case("tour {} --open", ("319", "1007"))
    yield Case("tour {} --format digits", ("3x100002", "3x1000002"))
    yield Case("tour {} --open --format digits", ("4x30001", "4x300001"))
    yield Case("tour {} --start 2,3 --end 5,9", ("7x14002", "7x140002"))
    yield Case("tour {} --symmetry quarter-turn", ("318", "1006"))
    yield Case("tour {} --open --symmetry half-turn", ("319", "1007"))
    yield Case("tour {} --method four-knights", ("318", "1006"))
    yield Case("tour {} --method walk", ("126x202", "398x640"))
    yield Case("tour {} --method backtrack", ("62x90", "196x284"))
    yield Case("tour {} --method neural", ("8x10", "12x14"))
    for form in [*TOUR_FORMATS, "svg", "png"]:
        made = ["tour {} -o t.digits"]
        yield Case(f"convert t.digits --format {form} -o out", ("158", "500"), made)
    for form in ["midi", "wav"]:
        made = ["tour {} -o t.digits"]
        yield Case(f"convert t.digits -o t.{form}", ("12", "38"), made)
    for form in TOUR_FORMATS:
        made = [f"tour {{}} --format {form} -o {form}-tour"]
        yield Case(f"check {form}-tour", ("632", "2000"), made)
    for form in COVER_FORMATS:
        made = [f"cover {{}} --target 999999 --format {form} -o {form}-cover"]
        yield Case(f"check {form}-cover", ("316", "1001"), made)
    for form in ["svg", "png"]:
        made = ["cover {} --target 999999 -o c.txt"]
        yield Case(f"convert c.txt -o c.{form}", ("158", "500"), made)
    for form in ["pace", "lp", "dot"]:
        yield Case(f"graph {{}} --format {form}", ("316", "1001"))
    made = ["cover {} --method exact --certificate proof.json"]
    yield Case("check proof.json --replay 1", ("13x15", "15x17"), made)
    made = ["bound {} --certificate bound.json"]
    yield Case("check bound.json", ("5x200", "5x2000"), made)


def paper_and_piece_cases() -> Iterator[Case]:
    """Other pieces, puzzles, pictures for papers, and proofs for other checkers."""
    yield Case("tour {} --piece king", ("307x326", "971x1031"))
    yield Case("tour {} --piece wazir", ("306x326", "970x1031"))
    yield Case("tour {} --piece giraffe", ("138x183", "436x579"))
    yield Case("tour {} --holes holes.txt", ("62x90", "196x284"), [notch])
    yield Case("tour {} --from puzzle.txt", ("14x17", "22x25"), puzzle(4))
    made = ["tour {} -o t.digits"]
    yield Case("convert t.digits -o t.pdf", ("158", "500"), made)
    for form in ["svg", "pdf", "png"]:
        yield Case(f"convert t.digits --numbers -o t.{form}", ("32", "100"), made)
    made = ["cover {} --target 999999 -o c.txt"]
    yield Case("convert c.txt -o c.pdf", ("158", "500"), made)
    yield Case("graph {} --format opb", ("158", "500"))
    yield Case(
        "graph {} --piece zebra --holes holes.txt", ("99x101", "313x319"), [scatter]
    )
    made = ["cover {} --method exact --certificate proof.json"]
    yield Case("convert proof.json -o proof.pbp", ("13x15", "15x17"), made)
    yield Case("check proof.json --with veripb", ("13x15", "15x17"), made)
    made = ["density --target {} --certificate windows.json"]
    yield Case("check windows.json", ("0.118", "0.123"), made)
    made = ["bound 14x9 --tours {}"]
    yield Case("salvage k.db new.db", ("5000", "50000"), made)


def stored_cases() -> Iterator[Case]:
    """The commands that call a coordinator. A target of 999999 asks for the first cover."""
    for rule in RULES:
        first = f"cover {{}} --rule {rule} --target 999999"
        yield Case(first, ("631", "1999"))
        yield Case(first, ("13x199", "13x1999"))
        yield Case(f"{first} --torus", ("631", "1999"))
        yield Case(f"cover {{}} --rule {rule} --method exact", ("7x199", "7x1999"))
    yield Case("cover {} --symmetry quarter-turn --target 999999", ("631", "1999"))
    yield Case("cover {} --method local --target 999999", ("631", "1999"))
    yield Case("cover {} --method rubin --target 999999", ("31", "99"))
    yield Case("cover {} --method exact --all", ("11x13", "13x17"))
    yield Case("count {}", ("5x60", "5x600"))
    yield Case("count {} --open", ("3x301", "3x3001"))
    yield Case("count {} --start a1", ("4x101", "4x1001"))
    yield Case("count {} --classes", ("5x8", "6x7"))
    yield Case("count {} --keep", ("3x16", "3x18"))
    yield Case("bound {}", ("5x200", "5x2000"))
    yield Case("bound 14x9 --tours {}", ("10000", "100000"))
    yield Case("estimate 7x9 --open --precision {}", ("3%", "1%"))
    yield Case("estimate {} --precision 50%", ("3x30", "3x300"))
    yield Case("trials 9x14 --method walk --trials {}", ("100000", "1000000"))
    yield Case("trials 9x14 --method neural --trials {}", ("10000", "100000"))
    cover = ["cover {} --target 999999"]
    yield Case("best {}", ("631", "1999"), cover)
    yield Case("import t.digits", ("316", "1000"), ["tour {} -o t.digits"])
    tours = ["bound 14x9 --tours {}"]
    yield Case("solutions 14x9 --tours --csv", ("10000", "100000"), tours)
    yield Case("export folder", ("10000", "100000"), tours)
    yield Case("backup copy.db", ("10000", "100000"), tours)
    yield Case("forget 1", ("10000", "100000"), tours)
    yield Case("audit 1 --fraction 1", ("5x8", "6x7"), ["count {} --classes"])
    many = ["cover 1..{} --target 999999"]
    for command in ["best", "table covers", "searches", "workers"]:
        yield Case(command, ("10", "100"), many)
    for command in ["pause 1", "resume 1", "cancel 1"]:
        yield Case(command, ("631", "1999"), cover)


def range_and_sharing_cases() -> Iterator[Case]:
    """Ranges, other questions, lower bounds, tables and sharing."""
    yield Case("cover 3..4x1..{} --method exact", ("10", "100"))
    yield Case("cover {} --piece camel --target 999999", ("199x201", "629x635"))
    yield Case("cover {} --piece zebra --method exact", ("13x14", "14x15"))
    for option in ["--holes holes.txt", "--fixed fixed.txt"]:
        yield Case(
            f"cover {{}} {option} --target 999999", ("199x201", "629x635"), [scatter]
        )
        yield Case(f"cover {{}} {option} --method exact", ("13x15", "16x18"), [scatter])
    yield Case("cover {} --method exact --dry-run", ("15x17", "19x21"))
    yield Case("density --target {}", ("0.118", "0.123"))
    proved = ["density --target 0.118"]
    yield Case("cover {} --method windows --target 400", ("61x67", "613x677"), proved)

    yield Case("count 5x5..{}", ("60", "600"))
    yield Case("count 3..4x1..{} --open", ("50", "500"))
    yield Case("count 4x1..{} --piece king", ("30", "300"))
    yield Case("count {} --symmetry half-turn", ("6x9", "6x12"))
    yield Case("count 3x4..{} --symmetry mirror", ("10", "100"))
    yield Case("count 3x4..{} --classes", ("10", "50"))
    yield Case("count {} --holes holes.txt", ("5x8", "6x9"), [notch])
    yield Case("count {} --dry-run", ("7x8", "9x10"))
    yield Case("count 6x5..{} --dry-run", ("100", "1000"))
    yield Case("count {} --from puzzle.txt", ("6x7", "8x9"), puzzle(6))
    yield Case("estimate {} --piece king --precision 3%", ("6x7", "7x9"))

    counts = ["count 3x1..{}"]
    for option in ["--recurrence", "--bfile", "--latex", "--new"]:
        yield Case(f"table tours --rows 3 {option}", ("200", "2000"), counts)
    yield Case("table covers --rows {} --formula", ("6", "8"))
    strips = ["cover 3..4x1..{} --method exact"]
    for command in [
        "best --new",
        "best --latex",
        "searches --state done --board 4x1..50",
    ]:
        yield Case(command, ("10", "100"), strips)

    for made, inputs in [
        ("bound 14x9 --tours {}", ("5000", "50000")),
        ("cover 3..4x1..{} --method exact", ("10", "100")),
        ("count 5x5..{}", ("60", "600")),
    ]:
        other = f"{made.split()[0]}.db"
        yield Case(f"merge {other}", inputs, [f"{made} --db {other}"])
    for made, inputs in [
        ("cover {} --method exact", ("13x15", "15x17")),
        ("density --target {}", ("0.118", "0.123")),
        ("bound {}", ("5x200", "5x2000")),
    ]:
        file = f"{made.split()[0]}.json"
        certify = f"{made} --certificate {file} --db other.db"
        yield Case(f"import {file} --verify", inputs, [certify])


@contextmanager
def coordinator(binary: Path, folder: Path) -> Iterator[None]:
    """Serves the folder's database on loopback, with one worker."""
    started = []
    try:
        for role in [
            "coordinator --db k.db --listen 127.0.0.1:0",
            "worker --access k.worker.json",
        ]:
            # A pipe would fill up, and then stop the process.
            log = folder / f"{role.split()[0]}.log"
            with log.open("wb") as stderr:
                line = [str(binary), *role.split()]
                started.append(subprocess.Popen(line, cwd=folder, stderr=stderr))
            while not log.stat().st_size:
                assert started[-1].poll() is None, f"no {role}"
                time.sleep(0.002)
        yield
    finally:
        for process in reversed(started):
            process.kill()
            process.wait()


def run(binary: Path, folder: Path, command: str) -> tuple[int, float, int]:
    """Returns a command's status, its seconds and its peak megabytes."""
    line = ["timeout", str(SECONDS_ALLOWED), str(binary), *command.split()]
    start = time.perf_counter()
    quiet = subprocess.DEVNULL
    process = subprocess.Popen(line, cwd=folder, stdout=quiet, stderr=quiet)
    _, status, usage = os.wait4(process.pid, 0)
    seconds = time.perf_counter() - start
    process.returncode = os.waitstatus_to_exitcode(status)
    return process.returncode, seconds, usage.ru_maxrss // 1024


def prepare(binary: Path, folder: Path, case: Case, size: str) -> None:
    """Takes a case's steps. A command uses `k.db` unless it names a database."""
    for step in case.setup:
        if callable(step):
            step(folder, size)
        else:
            command = step.format(size) + ("" if "--db" in step else " --db k.db")
            if status := run(binary, folder, command)[0]:
                print(f"`{command}` ended with status {status}", flush=True)


def cpu_seconds() -> float:
    """The CPU time of the processes that have ended."""
    usage = resource.getrusage(resource.RUSAGE_CHILDREN)
    return usage.ru_utime + usage.ru_stime


def measure(binary: Path, prepared: Path, command: str, place: str) -> str:
    """Runs a command in a copy of a folder. Its status is shown unless that is 0."""
    with tempfile.TemporaryDirectory() as name:
        folder = Path(shutil.copytree(prepared, Path(name, "copy")))
        before = cpu_seconds()
        with nullcontext() if place == DB else coordinator(binary, folder):
            status, seconds, megabytes = run(binary, folder, f"{command} {place}")
    cpu, failure = cpu_seconds() - before, f", status {status}" if status else ""
    return f"{seconds:.3f} s, {cpu:.2f} s of CPU, {megabytes} MB{failure}"


def row(binary: Path, case: Case, places: list[str]) -> str:
    """A case's line of the table: both inputs in the first place, and then in the next."""
    cells = {}
    for size in case.inputs:
        with tempfile.TemporaryDirectory() as name:
            prepare(binary, Path(name), case, size)
            command = case.command.format(size)
            for place in places:
                cells[place, size] = measure(binary, Path(name), command, place)
    figures = [cells[place, size] for place in places for size in case.inputs]
    return f"| `{case.command}` | {', '.join(case.inputs)} | {' | '.join(figures)} |"


def main() -> None:
    """Prints the table."""
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("binary", type=Path)
    parser.add_argument("words", nargs="*")
    options = parser.parse_args()
    for cases, places in [
        ([*file_cases(), *paper_and_piece_cases()], [DB]),
        ([*stored_cases(), *range_and_sharing_cases()], [DB, ACCESS]),
    ]:
        for case in cases:
            if all(word in case.command for word in options.words):
                print(row(options.binary.resolve(), case, places), flush=True)


if __name__ == "__main__":
    main()
