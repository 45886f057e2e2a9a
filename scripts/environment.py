"""The checkout's virtual environment, made with nothing but the standard library."""

import hashlib
import os
import subprocess
import sys
import venv
from pathlib import Path

ROOT = Path(__file__).resolve().parent.parent
VENV = ROOT / ".venv"
PROGRAMS = VENV / ("Scripts" if os.name == "nt" else "bin")


def install(extras: str = "") -> None:
    """Install the checkout into `.venv`, unless that was done for this very `pyproject.toml` and these loops."""
    if sys.version_info < (3, 11):  # noqa: UP036 - this runs before anything has checked requires-python
        sys.exit("es-topiclabel needs Python 3.11 or newer.")
    loops = sorted([*ROOT.glob("es_topiclabel/*/loops/*.py"), *ROOT.glob("plugins/*/*/loops/*.py")])
    contents = b"".join(map(Path.read_bytes, [ROOT / "pyproject.toml", *loops]))
    digest = hashlib.sha256(contents + bytes(ROOT)).hexdigest()[:16]
    stamp = VENV / f"installed-{digest}{extras}"
    if stamp.exists() or stamp.with_name(f"installed-{digest}[dev]").exists():
        return
    print(f"Installing es-topiclabel{extras} into {VENV} ...", file=sys.stderr)
    venv.create(VENV, with_pip=True, symlinks=os.name != "nt")
    run("python", "-m", "pip", "install", "--quiet", "--editable", f"{ROOT}{extras}")
    for old in VENV.glob("installed-*"):
        old.unlink()
    stamp.touch()


def run(program: str, *arguments: str, cwd: Path | None = None) -> None:
    """Run one of the environment's programs, and exit with its status if it fails."""
    environment = os.environ | {"PATH": f"{PROGRAMS}{os.pathsep}{os.environ.get('PATH', '')}"}
    with subprocess.Popen([PROGRAMS / program, *arguments], cwd=cwd, env=environment) as process:
        try:
            process.wait()
        except KeyboardInterrupt:  # The program got the same signal: let it clean up.
            process.wait()
    if process.returncode:
        sys.exit(process.returncode)


if __name__ == "__main__":
    install("[dev]")
