#!/usr/bin/env python3
"""Times the cccgpu wheel on uniform data of 1,000 objects. It imports as `ccc`, so keep it apart from ccc-coef."""

import argparse
import time

import numpy as np
from ccc.coef.impl_gpu import ccc

parser = argparse.ArgumentParser(description=__doc__)
parser.add_argument("--features", type=int, default=10_000)
features = parser.parse_args().features
values = np.random.default_rng(0).random((features, 1000))
ccc(values[:10])  # compiles it
start = time.perf_counter()
pairs = len(ccc(values))
print(
    f"cccgpu, {features} features, partitioning included: {1e9 * (time.perf_counter() - start) / pairs:.0f} ns per pair"
)
