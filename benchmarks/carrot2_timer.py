"""Carrot2 itself, from Maven Central, in a JVM that stays up. Needs `mvn` and a JDK."""

import subprocess
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import Path
from tempfile import TemporaryDirectory

POM = """<project><modelVersion>4.0.0</modelVersion>
<groupId>benchmark</groupId><artifactId>timer</artifactId><version>1</version>
<dependencies><dependency>
<groupId>org.carrot2</groupId><artifactId>carrot2-core</artifactId><version>{version}</version>
</dependency></dependencies></project>"""


@contextmanager
def carrot2_timer(version: str) -> Iterator[Callable[[str, str, list[dict]], float]]:
    """Yields a function of an algorithm ("STC" or "Lingo"), a query and documents: the milliseconds inside the JVM."""
    with TemporaryDirectory() as folder:
        Path(folder, "pom.xml").write_text(POM.format(version=version))
        subprocess.run(["mvn", "--batch-mode", "--quiet", "dependency:copy-dependencies"], cwd=folder, check=True)
        source, jars = Path(__file__).with_name("Carrot2Timer.java"), Path(folder, "target/dependency/*")
        command = ["java", "-XX:+UseSerialGC", "-cp", jars, source]
        with subprocess.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.PIPE, encoding="utf-8") as java:

            def milliseconds(algorithm: str, query: str, documents: list[dict]) -> float:
                fields = [document.get(field, "") for document in documents for field in ("title", "text")]
                lines = [" ".join(line.split()) for line in (algorithm, query, str(len(documents)), *fields)]
                print(*lines, sep="\n", file=java.stdin, flush=True)
                return float(java.stdout.readline())

            yield milliseconds
