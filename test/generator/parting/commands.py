"""The shell commands of a parted program. Its `build` script holds the text that the trial ran."""

import shlex
from dataclasses import dataclass
from pathlib import Path
from random import Random

from parting.plans import Plan
from parting.sources import Sources
from script import RUN_LIMIT_S, Toolchain

# Otherwise GNU ld reads all of libLLVM, which libomptarget needs: half a second a link.
FAST = "-Wl,--allow-shlib-undefined"


def preamble(toolchain: Toolchain, tool: Path) -> str:
    clang = shlex.quote(str(toolchain.clang))
    return f"""\
{toolchain.preamble()}\
runtime=$LIBRARY_PATH
# The runtime's folder has a libgomp that would replace GCC's, so only Clang and dlink see it.
unset LIBRARY_PATH LD_LIBRARY_PATH OMP_TARGET_OFFLOAD OMP_THREAD_LIMIT OMP_DYNAMIC
export LC_ALL=C
ulimit -c 0
ompnames() {{ {shlex.quote(str(tool))} "$@"; }}
dlink() {{ ompnames dlink --clang {clang} --clang-arg="-L$runtime" --clang-arg={FAST} "$@"; }}
run() {{ LD_LIBRARY_PATH="$PWD/plugins" timeout {RUN_LIMIT_S} env "$@"; }}
"""


# The runtime of Clang 16 to 18 finds its device plugins only through LD_LIBRARY_PATH.
PLUGINS = """\
mkdir -p plugins
find "$runtime/" -maxdepth 1 -name '*.rtl.x86_64*' -exec ln -sf -t plugins {} +"""


@dataclass(frozen=True)
class Commands:
    compile: str
    plain: str
    dlink: str
    link: str
    run: str
    verify_program: str
    verify_archives: str

    def script(self, preamble: str) -> str:
        body = "\n\n".join([self.compile, self.plain, self.dlink, self.link])
        lasts = [self.run, self.verify_program, self.verify_archives]
        checks = "\n".join(f'{each}\necho "status $?"' for each in lasts)
        return f'#!/bin/sh\nset -e\ncd "$(dirname "$0")"\n{preamble}\n{body}\n\nset +e\n{checks}\n'


def write_commands(random: Random, sources: Sources, plan: Plan) -> Commands:
    has_cxx = any(unit.endswith(".cpp") for unit in sources.units)
    level = random.choice(["-O0", "-O2"])
    compile_units = [
        f"offloading {level} -fPIC{' -std=c++17' if unit.endswith('.cpp') else ''} -c {unit}"
        for unit in sources.units
    ]
    objects = " ".join(f"{Path(unit).stem}.o" for unit in sources.units)
    archives = " ".join(plan.linked)
    archives = random.choice(
        [f"{archives} {archives}", f"-Wl,--start-group {archives} -Wl,--end-group"]
    )
    driver = f"{'g++' if has_cxx else 'gcc'} -fopenmp -foffload=disable"
    # CMake's OpenMP targets may put libgomp before the libraries.
    gomp = " -lgomp" if random.random() < 0.4 else ""
    # libgomp obeys the variable too, and the caller's region has no device.
    offload = "default" if sources.caller_has_target else "mandatory"
    return Commands(
        compile="\n".join([*compile_units, "gcc -fopenmp -foffload=disable -c main.c", PLUGINS]),
        # The caller is Clang's here, so that the reference has only one runtime.
        plain="plain -fopenmp -c main.c -o plain-main.o\n"
        f"offloading {'--driver-mode=g++ ' if has_cxx else ''}plain-main.o {objects} -o plain\n"
        "run OMP_TARGET_OFFLOAD=mandatory ./plain >plain.out\ndiff expected plain.out",
        dlink="\n".join(f"dlink {library.arguments()}" for library in plan.libraries),
        link=f'eval "{driver} main.o{gomp} {archives} {FAST} -o app'
        ' ${LINK_FLAGS:-$(dlink --print-link-flags)}"',
        run=f"run OMP_TARGET_OFFLOAD={offload} ./app >app.out && diff expected app.out",
        verify_program="ompnames verify app",
        verify_archives=f"ompnames verify main.o {' '.join(plan.linked)}",
    )
