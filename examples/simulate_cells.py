#!/usr/bin/env python3
"""Writes cells.h5ad for docs/cells.md: counts of 400 genes in 4,800 cells of 3 types and 16 donors.

A gene's name says what was planted in it.
"""

import anndata
import numpy as np
import pandas as pd
from scipy import sparse

random = np.random.RandomState(1)  # whose draws stay the same in every NumPy
cells, genes = 4800, 400
donor, kind = np.arange(cells) % 16, np.arange(cells) // 16 % 3
types, is_ill = ["B", "NK", "T"], donor < 8
state, stress = random.normal(size=(2, cells))
programmes = {
    **{f"{name}_marker": (3, 2.0 * (kind == code) - 1) for code, name in enumerate(types)},
    "disease": (3, 1.5 * is_ill),
    "active": (8, 0.6 * state),
    "resting": (8, -0.6 * state),
    "stress": (6, 0.8 * stress),
    "mild_stress": (2, 1.5 - 2 * np.abs(stress)),
}
planted = {f"{name}{i + 1}": change for name, (size, change) in programmes.items() for i in range(size)}
names = [*planted, *(f"gene{i + 1}" for i in range(genes - len(planted)))]
level = random.normal(-0.5, 0.8, genes) + random.normal(0, 0.15, (16, genes))[donor] + random.normal(0, 0.4, (cells, 1))
level[:, : len(planted)] += np.transpose(list(planted.values())) + 1
obs = pd.DataFrame(
    {
        "celltype": np.array(types)[kind],
        "donor": [f"d{own + 1}" for own in donor],
        "condition": np.where(is_ill, "ill", "well"),
    },
    [f"cell{i + 1}" for i in range(cells)],
)
counts = sparse.csr_matrix(random.poisson(np.exp(level)).astype(np.float32))
anndata.AnnData(counts, obs, pd.DataFrame(index=names)).write_h5ad("cells.h5ad")
