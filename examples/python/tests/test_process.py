"""Threads, signals, forks and exit. Time limits here only tell a hang from an answer."""

import signal
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor

import numpy as np
import pytest

from ccc_kokkos import ccc

SETUP = "import numpy as np; from ccc_kokkos import ccc; x = np.random.default_rng(0).random((2, 20000))\n"
HOURS_OF_WORK = "ccc(x, pvalue_n_perms=10**9, progress=report)"


def run(program):
    return subprocess.run(
        [sys.executable, "-c", SETUP + program], capture_output=True, text=True, timeout=120, check=False
    )


def test_import_use_and_exit_are_silent_and_need_no_extras():
    result = run(
        "import sys; assert ccc(['a', 'b', None, 'a'], [1, 2, 3, 1]) == 1\n"
        "assert not {'pandas', 'matplotlib', 'scipy', 'polars', 'anndata'} & set(sys.modules)"
    )
    assert (result.returncode, result.stdout, result.stderr) == (0, "", "")


def test_calls_from_several_threads():
    tables = np.random.default_rng(0).random((16, 30, 100))
    with ThreadPoolExecutor(4) as pool:
        np.testing.assert_array_equal(list(pool.map(ccc, tables)), [ccc(table) for table in tables])


def test_ctrl_c_stops_a_long_call_and_the_next_one_works():
    program = f"""
import signal
signal.signal(signal.SIGINT, signal.default_int_handler)  # a background job inherits it as ignored
report = lambda fraction: print(flush=True)
try:
    {HOURS_OF_WORK}
except KeyboardInterrupt:
    print(ccc(x[0], x[0]))
"""
    with subprocess.Popen([sys.executable, "-c", SETUP + program], stdout=subprocess.PIPE, text=True) as child:
        child.stdout.readline()  # Python code runs meanwhile, so the GIL is free
        child.send_signal(signal.SIGINT)
        assert child.communicate(timeout=60)[0].strip() == "1.0"


def test_exit_during_another_threads_call_is_clean():
    result = run(f"""
import threading
started = threading.Event()
report = lambda fraction: started.set()
def work():
    try:
        {HOURS_OF_WORK}
    except RuntimeError:
        pass
threading.Thread(target=work, daemon=True).start()
started.wait()
""")
    assert (result.returncode, result.stderr) == (0, "")


@pytest.mark.parametrize(("method", "used_before"), [("spawn", True), ("fork", False), ("fork", True)])
def test_multiprocessing_works_or_says_why_not(method, used_before):
    result = run(f"""
import multiprocessing
if {used_before}:
    ccc(x)
with multiprocessing.get_context("{method}").Pool(1) as pool:
    print(pool.apply(ccc, (x[0], x[0])))
""")
    if method == "fork" and used_before:
        assert 'get_context("spawn")' in result.stderr
    else:
        assert result.stdout == "1.0\n"


def test_progress_ends_at_one(capsys):
    seen = []
    ccc([1, 2, 3], [1, 2, 3], progress=seen.append)
    ccc([1, 2, 3], [1, 2, 3], progress=True)
    assert seen[-1] == 1
    assert "100%" in capsys.readouterr().err
