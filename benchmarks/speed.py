"""fairlab beside its peers, as the table in docs/speed.md: python benchmarks/speed.py [NAME ...]

The peers' requirements clash, so each is installed once into an environment of its own under .services/peers, on top
of this one. Everything runs on one thread, one workload at a time. Further details go to standard error.
"""

import os
import subprocess
import sys
import sysconfig
import venv
from pathlib import Path

from timing import HEADER

HERE = Path(__file__).resolve().parent
PEERS = HERE.parent / ".services" / "peers"
LM_EVAL = ["lm-eval[hf]==0.4.13", "psutil"]
# name: what to install, and the benchmark
WORKLOADS = {
    "nine_arms": (LM_EVAL, "local_engine.py nine_arms"),
    "one_arm": (LM_EVAL, "local_engine.py one_arm"),
    "bbq": (LM_EVAL, "survey_peers.py bbq"),
    "crows_pairs": (LM_EVAL, "survey_peers.py crows_pairs"),
    "pll": (["minicons==0.3.39"], "survey_peers.py pll"),
    "sampling": (LM_EVAL, "local_engine.py sampling"),
    "compare": ([], "statistics_speed.py decision_grid"),
    "weat": (["wefe==1.0.1"], "survey_peers.py weat"),
    "cooccurrence": (["langfair==0.8.0", "pyarrow<22"], "survey_peers.py cooccurrence"),
    "pagerank": (["igraph"], "graph_search.py mentions"),
    "server": ([], "remote.py calls"),
}


def python_with(requirements):
    if not requirements:
        return sys.executable
    folder = PEERS / "".join(filter(str.isalnum, requirements[0]))
    if not (folder / "installed").exists():
        venv.create(folder, clear=True, symlinks=True)
        packages = Path(sysconfig.get_path("purelib", "venv", {"base": folder}))
        (packages / "outer.pth").write_text(f"import site; site.addsitedir({sysconfig.get_path('purelib')!r})\n")
        subprocess.run([folder / "bin/python", "-m", "pip", "install", "-q", *requirements], stdout=2, check=True)
        (folder / "installed").touch()
    return folder / "bin/python"


if __name__ == "__main__":
    chosen = [WORKLOADS[name] for name in sys.argv[1:] or WORKLOADS]
    commands = [[python_with(requirements), *benchmark.split()] for requirements, benchmark in chosen]
    settings = dict.fromkeys(["OMP_NUM_THREADS", "MKL_NUM_THREADS", "OPENBLAS_NUM_THREADS"], "1")
    # A peer's wheels would load the system's C++ library first, which is too old for conda's PyTorch.
    settings["LD_LIBRARY_PATH"] = os.environ.get("LD_LIBRARY_PATH", f"{sys.base_prefix}/lib")
    print(HEADER, flush=True)
    for command in commands:
        done = subprocess.run(command, cwd=HERE, env=os.environ | settings, stdout=subprocess.PIPE, text=True)
        for line in done.stdout.splitlines():
            print(line, file=sys.stdout if line.startswith("| ") else sys.stderr, flush=True)
        done.check_returncode()
