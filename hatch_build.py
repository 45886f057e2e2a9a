"""Compiles the loops for a wheel, editable or not. Without a compiler the wheel holds only their source.

`python hatch_build.py FOLDER` compiles them into a folder that is then put on PYTHONPATH. CFLAGS and LDFLAGS apply.
"""

import os
import runpy
import shutil
import sys
from pathlib import Path
from tempfile import TemporaryDirectory

from Cython.Build import cythonize
from Cython.Build.Dependencies import fully_qualified_name
from hatchling.builders.hooks.plugin.interface import BuildHookInterface
from setuptools import Distribution, Extension
from setuptools.errors import CCompilerError, ExecError, PlatformError

ROOT = Path(__file__).parent
COMPILED = runpy.run_path(str(ROOT / "es_topiclabel/base/compiled.py"))
SOURCES = [*ROOT.glob("es_topiclabel/base/loops/[a-z]*.py"), *ROOT.glob("plugins/*/*/loops/[a-z]*.py")]
# A fused multiply-add rounds once where Python rounds twice, and both must find the same topics.
FLAGS = [] if os.name == "nt" else ["-ffp-contract=off", "-g0"]
DIRECTIVES = {"infer_types": True, "show_performance_hints": False}


def compile_loops(builds: Path) -> None:
    """Bounds checks stay on, as they are by default: a wrong index is an `IndexError`, compiled or not."""
    targets = {
        fully_qualified_name(str(source)): (source, target)
        for source in SOURCES
        if not (target := builds / COMPILED["build_of"](source)).exists()
    }
    if not targets:
        return
    extensions = [Extension(name, [str(source)], extra_compile_args=FLAGS) for name, (source, _) in targets.items()]
    with TemporaryDirectory() as scratch:
        modules = cythonize(extensions, build_dir=scratch, quiet=True, compiler_directives=DIRECTIVES)
        command = Distribution({"ext_modules": modules}).get_command_obj("build_ext")
        command.build_lib, command.build_temp, command.parallel = scratch, scratch, True
        command.ensure_finalized()
        command.run()
        for name, (_, target) in targets.items():
            target.parent.mkdir(parents=True, exist_ok=True)
            shutil.copy(command.get_ext_fullpath(name), target)


class CompileLoops(BuildHookInterface):
    def initialize(self, version, build_data):
        self._builds = TemporaryDirectory()
        try:
            compile_loops(Path(self._builds.name))
        except (CCompilerError, ExecError, PlatformError) as error:
            self.app.display_warning(f"The loops were not compiled, and will run as plain Python: {error}")
        else:
            build_data["force_include"][self._builds.name] = COMPILED["BUILDS"]
            build_data.update(pure_python=False, infer_tag=True)

    def finalize(self, version, build_data, artifact_path):
        self._builds.cleanup()


if __name__ == "__main__":
    compile_loops(Path(sys.argv[1], COMPILED["BUILDS"]))
