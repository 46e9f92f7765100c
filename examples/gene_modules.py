#!/usr/bin/env python3
"""From a 10x folder to modules of genes that depend on each other, and a picture of them."""

from __future__ import annotations

import argparse
from pathlib import Path

import anndata
import networkx
import pandas as pd
import scipy.io
import scipy.sparse
from matplotlib.figure import Figure

import ccc_kokkos


def read_10x(folder: Path) -> anndata.AnnData:
    """As scanpy.read_10x_mtx does."""

    def names(*patterns: str) -> pd.DataFrame:
        path = next(path for pattern in patterns for path in folder.glob(pattern))
        return pd.DataFrame(index=pd.read_csv(path, sep="\t", header=None, dtype=str)[0].to_list())

    counts = scipy.sparse.csc_matrix(scipy.io.mmread(next(folder.glob("matrix.mtx*")))).T
    return anndata.AnnData(counts, obs=names("barcodes.tsv*"), var=names("features.tsv*", "genes.tsv*"))


def find_modules(cells: anndata.AnnData) -> list[list[str]]:
    # Adjusted for depth, which would otherwise link every gene with every other.
    ccc_kokkos.neighbors(cells, 10, fdr=0.01, by_total=True)
    network = networkx.from_scipy_sparse_array(cells.varp["ccc_connectivities"])
    communities = networkx.community.louvain_communities(network, seed=0)
    return sorted((list(cells.var_names[sorted(genes)]) for genes in communities if len(genes) >= 5), key=len)[::-1]


def draw(cells: anndata.AnnData, modules: list[list[str]], path: Path) -> None:
    genes = [gene for module in modules for gene in module]
    coefficients = ccc_kokkos.matrix(cells, only_features=genes, by_total=True).loc[genes, genes]
    figure = Figure(figsize=(5, 4), layout="constrained")
    ax = figure.subplots()
    image = ax.imshow(coefficients, cmap="Blues", vmin=0, vmax=coefficients[coefficients < 0.9].max().max())
    figure.colorbar(image, label="CCC, adjusted for depth")
    ax.set(title=f"{len(modules)} modules of {len(genes)} genes", xticks=[], yticks=[], xlabel="Genes, by module")
    figure.savefig(path, dpi=110)


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path)
    parser.add_argument("picture", type=Path)
    arguments = parser.parse_args()
    data = read_10x(arguments.folder)
    found = find_modules(data)
    if not found:
        raise SystemExit("no five genes depend on each other")
    print("\n".join(" ".join(module) for module in found))
    draw(data, found, arguments.picture)
