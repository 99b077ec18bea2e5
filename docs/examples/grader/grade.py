#!/usr/bin/env python3
"""Compiles and tests Java submissions, each as a user of its own and under limits. Needs root."""

import argparse
import json
import os
import shutil
import subprocess
import sys
import tempfile
import time
from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path

FIRST_UID = 1_800_000  # no account may have this id or those just after it
SHARED_FOLDERS = ["/tmp", "/var/tmp", "/dev/shm", "/run/lock"]
SANDBOX = "--seccomp compute --unshare network,ipc --rlimit nproc=128 --rlimit fsize=16M --rlimit core=0".split()
CGROUP_LIMITS = "--memory 384M --cpu-percent 100".split()
VERDICTS = {"timeout": "too slow", "out_of_memory": "out of memory", "signaled": "crashed"}


@dataclass(frozen=True)
class Run:
    outcome: str
    status: int | None
    output: bytes


@dataclass(frozen=True)
class Grader:
    work: Path
    tests: Path
    timeout: str
    spawn_command: list[str]

    def run(self, uid: int, timeout: str, command: list[str], stdin: Path = Path(os.devnull)) -> Run:
        report = self.work / "private" / f"{uid}.json"
        report.unlink(missing_ok=True)
        options = ["--uid", str(uid), "--timeout", timeout, "--report", str(report)]
        # A file rather than a pipe, so that the limit on file size also ends a flood of output.
        with tempfile.TemporaryFile() as output:
            client = subprocess.run([*self.spawn_command, *options, *command], cwd=self.work / str(uid), env={},
                                    input=stdin.read_bytes(), stdout=output, stderr=output, check=False)
            output.seek(0)
            if not report.exists() or report.stat().st_size == 0:
                sys.exit(f"cannot run a submission ({client.returncode}): {output.read().decode()}")
            end = json.loads(report.read_text())
            return Run(end["outcome"], end.get("status"), output.read())

    def grade(self, uid: int, submission: Path) -> str:
        source = submission / "Main.java"
        if source.is_symlink() or not source.is_file():  # root must not follow a student's link
            return "has no Main.java"
        home = self.work / str(uid)
        home.mkdir(mode=0o700)
        shutil.copyfile(source, home / source.name)
        os.chown(home / source.name, uid, uid)
        os.chown(home, uid, uid)

        javac = ["com.sun.tools.javac.Main", "-proc:none", "-encoding", "UTF-8", source.name]
        if self.run(uid, "5m", javac).status != 0:
            return "does not compile"
        for test in sorted(self.tests.glob("*.in")):
            run = self.run(uid, self.timeout, ["--class-path", ".", "Main"], stdin=test)
            if run.status != 0:
                return f"{VERDICTS.get(run.outcome, 'failed')} on {test.stem}"
            if run.output.split() != test.with_suffix(".out").read_bytes().split():
                return f"wrong answer on {test.stem}"
        return "passed"


@contextmanager
def daemon(folder: Path, zygotectl: str, cgroup: str | None) -> Iterator[list[str]]:
    """Yields the start of a command that talks to it."""
    config = folder / "config.json"
    config.write_text(json.dumps({"vm_options": ["-Xmx256m"], **({"cgroup": cgroup} if cgroup else {})}))
    socket, log = ["--socket", str(folder / "socket")], folder / "log"
    with log.open("w") as errors, subprocess.Popen(["zygoted", *socket, "--config", config], stderr=errors) as process:
        try:
            while subprocess.run([zygotectl, *socket, "status"], capture_output=True, check=False).returncode != 0:
                if process.poll() is not None:
                    sys.exit(log.read_text())
                time.sleep(0.02)
            yield [zygotectl, *socket]
        finally:
            process.terminate()


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("tests", type=Path, help="a folder of NAME.in and NAME.out files")
    parser.add_argument("submissions", type=Path, help="a folder of STUDENT/Main.java files")
    parser.add_argument("--timeout", default="2s", help="for each test (default: %(default)s)")
    parser.add_argument("--cgroup", help="a cgroup v2 folder, to limit native memory and CPU as well")
    options = parser.parse_args()
    zygotectl = shutil.which("zygotectl")
    if os.geteuid() != 0 or zygotectl is None:
        parser.error("run this as root, with zygoted and zygotectl on PATH")
    if not any(options.tests.glob("*.in")) or not options.submissions.is_dir():
        parser.error("there are no tests or no submissions")

    limits = SANDBOX + (CGROUP_LIMITS if options.cgroup else [])
    # Submissions see neither the answers nor each other, and have no folder in common.
    for folder in [options.tests, options.submissions, *filter(os.path.isdir, SHARED_FOLDERS)]:
        limits += ["--empty-folder", os.path.abspath(folder)]
    submissions = sorted(path for path in options.submissions.iterdir() if path.is_dir())

    with tempfile.TemporaryDirectory(prefix="grader-", dir="/run") as name:
        work = Path(name)
        work.chmod(0o711)
        (work / "private").mkdir(mode=0o700)
        with daemon(work / "private", os.path.abspath(zygotectl), options.cgroup) as client:
            grader = Grader(work, options.tests, options.timeout, [*client, "spawn", *limits])
            with ThreadPoolExecutor(os.cpu_count()) as pool:
                uids = range(FIRST_UID, FIRST_UID + len(submissions))
                for submission, verdict in zip(submissions, pool.map(grader.grade, uids, submissions)):
                    print(f"{submission.name}: {verdict}", flush=True)


if __name__ == "__main__":
    main()
