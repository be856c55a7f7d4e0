"""Compiles Java as strictly as we promise, and runs its tests with a real JUnit."""

import os
import shutil
import subprocess
from dataclasses import dataclass
from pathlib import Path
from xml.etree import ElementTree

import pytest
from support.course import ROOT

EXAMPLES = ROOT / "examples"
_JARS = Path(os.environ.get("ALLOY_KERNEL_JARS", "/usr/share/java"))  # where Debian's junit5 is
_NEEDED = """junit-jupiter-api junit-jupiter-engine junit-platform-commons junit-platform-console
junit-platform-engine junit-platform-launcher junit-platform-reporting opentest4j
opentest4j-reporting-events opentest4j-reporting-schema apiguardian-api picocli""".split()  # noqa: SIM905
_CLASS_PATH = [str(_JARS / f"{each}.jar") for each in _NEEDED]
_PATIENCE = 300  # seconds; it only keeps a hung JVM from hanging the tests

needs_java = pytest.mark.skipif(
    not (shutil.which("javac") and all(map(os.path.exists, _CLASS_PATH))),
    reason="needs a JDK and JUnit 5: install default-jdk-headless and junit5",
)


@dataclass
class Report:
    passed: int
    failures: list[str]  # each one's message
    skipped: list[str]
    printed: str

    @property
    def is_green(self):
        return self.passed > 0 and not self.failures and not self.skipped


class Compiled:
    """All the `.java` files under some folders."""

    def __init__(self, classes, *folders):
        self._classes = Path(classes)
        self._path = os.pathsep.join([str(classes), *_CLASS_PATH])
        sources = [str(each) for folder in folders for each in Path(folder).rglob("*.java")]
        # `-path` is about Debian's jars, whose manifests name others that may be missing.
        strict = ["-Xlint:all,-path", "-Werror", "--release", "11", "-encoding", "US-ASCII"]
        done = self._run("javac", *strict, "-d", str(classes), *sources)
        assert done.returncode == 0, done.stderr

    def _run(self, program, *arguments):
        quick = "-J" * (program == "javac") + "-XX:TieredStopAtLevel=1"
        command = [program, quick, "-cp", self._path, *arguments]
        return subprocess.run(command, capture_output=True, encoding="utf-8", timeout=_PATIENCE)

    def main(self, name, *arguments):
        """What a class prints."""
        done = self._run("java", name, *arguments)
        assert done.returncode == 0, done.stderr
        return done.stdout

    def test(self, name, **properties):
        reports = self._classes / "reports"
        shutil.rmtree(reports, ignore_errors=True)
        done = self._run(
            "java",
            *(
                f"-D{key}={value}"
                for key, value in {"file.encoding": "UTF-8", **properties}.items()
            ),
            "org.junit.platform.console.ConsoleLauncher",
            *("-c", name, "--details=none", f"--reports-dir={reports}"),
        )
        assert (reports / "TEST-junit-jupiter.xml").exists(), done.stderr
        cases = list(ElementTree.parse(reports / "TEST-junit-jupiter.xml").iter("testcase"))
        faults = [each for case in cases for each in case if each.tag in ("failure", "error")]
        skipped = [each.text for case in cases for each in case.iter("skipped")]
        messages = [each.text.split("\n\tat ")[0] for each in faults]
        return Report(len(cases) - len(faults) - len(skipped), messages, skipped, done.stdout)
