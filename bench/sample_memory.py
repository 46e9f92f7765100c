#!/usr/bin/env python3
"""Runs a command, and records a GPU's used memory (NVML) or the command's resident memory to CSV."""

from __future__ import annotations

import argparse
import ctypes
import os
import subprocess
import sys
import time
from pathlib import Path


class Gpu:
    def __init__(self, index: int) -> None:
        self.nvml = ctypes.CDLL("libnvidia-ml.so.1")
        self.handle = ctypes.c_void_p()
        if self.nvml.nvmlInit_v2() or self.nvml.nvmlDeviceGetHandleByIndex_v2(index, ctypes.byref(self.handle)):
            raise SystemExit(f"NVML cannot open GPU {index}")

    def total_and_used(self) -> tuple[int, int]:
        memory = (ctypes.c_ulonglong * 3)()  # total, free, used
        if self.nvml.nvmlDeviceGetMemoryInfo(self.handle, memory):
            raise SystemExit("NVML cannot read the GPU's memory")
        return memory[0], memory[2]


def resident_bytes(pid: int) -> int:
    return int(Path(f"/proc/{pid}/statm").read_text().split()[1]) * os.sysconf("SC_PAGE_SIZE")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--gpu", type=int, metavar="INDEX")
    parser.add_argument("--hertz", type=float, default=50)
    parser.add_argument("csv", type=Path)
    parser.add_argument("command", nargs=argparse.REMAINDER)
    arguments = parser.parse_args()
    if not arguments.command or arguments.hertz <= 0:
        parser.error("give a command, and a rate above 0")
    gpu = None if arguments.gpu is None else Gpu(arguments.gpu)
    total, idle = gpu.total_and_used() if gpu else (os.sysconf("SC_PHYS_PAGES") * os.sysconf("SC_PAGE_SIZE"), 0)

    peak, start = idle, time.monotonic()
    with arguments.csv.open("w") as csv, subprocess.Popen(arguments.command) as process:
        print("seconds,bytes", file=csv)
        while process.poll() is None:
            used = gpu.total_and_used()[1] if gpu else resident_bytes(process.pid)
            peak = max(peak, used)
            print(f"{time.monotonic() - start:.3f},{used}", file=csv)
            time.sleep(1 / arguments.hertz)
    print(
        f"idle {idle / 1e6:.0f} MB, peak {peak / 1e6:.0f} MB, headroom {(total - peak) / 1e6:.0f} MB", file=sys.stderr
    )
    sys.exit(process.returncode)


if __name__ == "__main__":
    main()
