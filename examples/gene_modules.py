#!/usr/bin/env python3
"""From an h5ad file of cells to modules of genes that depend on each other, and a report with their heat map."""

import argparse
from pathlib import Path

import anndata

import ccc_kokkos

if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("cells", type=Path)
    parser.add_argument("report", type=Path)
    arguments = parser.parse_args()
    cells = anndata.read_h5ad(arguments.cells)
    for _, genes in (found := ccc_kokkos.modules(cells)).groupby(found):
        print(*genes.index)
    ccc_kokkos.report(cells, arguments.report)
