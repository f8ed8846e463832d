"""Run at a kernel's start by notebooks.py: it counts where the kernel's CPU time goes, a hundred times a second."""


def _start_sampling():
    import json
    import os
    import signal
    import time
    from collections import Counter
    from pathlib import Path

    from IPython import get_ipython

    seconds, last = Counter(), [time.process_time()]
    kinds = {"importlib": "imports", "matplotlib": "drawing", "seaborn": "drawing", "fairlab": "fairlab"}

    def sample(_, frame):
        packages = set()
        while frame:
            packages.add(str(frame.f_globals.get("__name__")).partition(".")[0])
            frame = frame.f_back
        now = time.process_time()
        seconds[next((kind for package, kind in kinds.items() if package in packages), "cells")] += now - last[0]
        last[0] = now

    def write(_):
        if folder := os.environ.get("FAIRLAB_RUN_DIR"):
            Path(folder, "seconds.json").write_text(json.dumps(seconds))

    signal.signal(signal.SIGPROF, sample)
    signal.setitimer(signal.ITIMER_PROF, 0.01, 0.01)
    get_ipython().events.register("post_run_cell", write)


_start_sampling()
