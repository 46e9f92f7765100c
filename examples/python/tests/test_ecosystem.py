"""Other libraries' objects, in and out."""

import datetime
import gzip
import subprocess
import sys
from decimal import Decimal
from pathlib import Path

import anndata
import numpy as np
import pandas as pd
import polars as pl
import pyarrow as pa
import pytest
import scipy.io
from scipy import sparse
from scipy.cluster.hierarchy import linkage
from sklearn.feature_selection import SelectKBest

from ccc_kokkos import ccc, distance, matrix, neighbors, pairs, score

RANDOM = np.random.default_rng(0)
X = np.arange(60)
COLUMNS = {
    "a": X.tolist(),
    "b": [None, *np.sin(X[1:])],
    "kind": ["u", "v", None] * 20,
    "big": [None, *(2**60 + X[1:]).tolist()],
}


def simulated_cells(modules=3, each=8, others=16, count=600):
    factors = np.vstack([np.repeat(RANDOM.normal(size=(modules, count)), each, axis=0), np.zeros((others, count))])
    counts = RANDOM.poisson(RANDOM.lognormal(0, 0.3, count) * np.exp(0.8 * factors))
    obs = pd.DataFrame({"batch": ["p", "q"] * (count // 2), "age": RANDOM.random(count)}).rename(index="c{}".format)
    return anndata.AnnData(sparse.csr_matrix(counts.T), obs, pd.DataFrame(index=[f"g{i}" for i in range(len(counts))]))


@pytest.mark.parametrize("make", [pl.DataFrame, pa.table, pl.LazyFrame])
def test_any_data_frame_has_features_in_columns_and_gets_its_own_kind_back(make):
    same = pd.DataFrame(COLUMNS | {"big": pd.array(COLUMNS["big"], "Int64")})
    np.testing.assert_array_equal(ccc(make(COLUMNS)), ccc(same))
    result = pairs(make(COLUMNS), top=4)
    assert isinstance(result, pa.Table if make is pa.table else pl.DataFrame)
    assert pl.DataFrame(result).to_dict(as_series=False) == pairs(same, top=4).to_dict("list")
    np.testing.assert_array_equal(pl.DataFrame(matrix(make(COLUMNS))).to_numpy(), matrix(same))
    with pytest.warns(UserWarning, match="20 objects have no group"):
        grouped = pl.DataFrame(pairs(make(COLUMNS), by="kind"))
    assert (grouped["k_x"].null_count(), grouped.columns[-2:]) == (3, ["ccc:u", "ccc:v"])


def test_decimals_dates_and_series_in_another_order():
    assert ccc(pl.Series([Decimal(int(i)) / 4 for i in X]), X) == 1
    for dates in (pd.date_range("2020", periods=60), pl.Series([datetime.date.fromordinal(1 + i) for i in range(60)])):
        with pytest.warns(UserWarning, match="dates and durations are read as categories; to rank them"):
            assert ccc(dates, X) == 0
    shuffled = pd.Series(X).sample(frac=1, random_state=0)
    with pytest.warns(UserWarning, match="paired by position") as caught:
        assert ccc(pd.Series(X), shuffled) == ccc(X, shuffled.to_numpy())
    assert caught[0].filename == __file__


def test_hopeless_calls_are_refused_and_whole_floats_are_k():
    with pytest.raises(MemoryError, match="as with top=1000 or min="):
        pairs(np.broadcast_to(X, (3_000_000, 60)))
    with pytest.raises(ValueError, match="give the largest k"):
        ccc(X, X, range(2, 10**10))
    assert ccc(X, X % 7, [2.0, 3.0]) == ccc(X, X % 7, 3)
    with pytest.raises(TypeError, match="each k must be an integer"):
        ccc(X, X, [2.5])


def test_anndata(tmp_path):
    cells = simulated_cells()
    cells.layers["flipped"] = cells.X[::-1]
    frame = cells.to_df()
    pd.testing.assert_frame_equal(pairs(cells, top=20), pairs(frame, top=20))
    pd.testing.assert_frame_equal(
        pairs(cells, layer="flipped", by="batch", against=["age"]),
        pairs(cells.to_df("flipped"), cells.obs["age"], by=cells.obs["batch"]),
    )
    assert neighbors(cells, 3, min_nonzero="5%") is None
    cells.write_h5ad(tmp_path / "cells.h5ad")
    stored = anndata.read_h5ad(tmp_path / "cells.h5ad")
    network = stored.varp[stored.uns["ccc"]["connectivities_key"]].toarray()
    assert stored.uns["ccc"]["params"] == {"n_neighbors": 3, "seed": 0, "min_nonzero": "5%"}
    np.testing.assert_array_equal(network, neighbors(frame, 3).toarray().T)
    np.testing.assert_array_equal(np.sort(network)[:, -3:], np.sort(matrix(frame))[:, -4:-1])


def test_gene_modules_example(tmp_path):
    cells = simulated_cells()
    with gzip.open(tmp_path / "matrix.mtx.gz", "wb") as file:
        scipy.io.mmwrite(file, cells.X.T)
    (tmp_path / "features.tsv").write_text("\n".join(cells.var_names))
    (tmp_path / "barcodes.tsv").write_text("\n".join(cells.obs_names))
    script = Path(__file__).parents[2] / "gene_modules.py"
    printed = subprocess.check_output([sys.executable, script, tmp_path, tmp_path / "modules.png"], text=True)
    found = [set(line.split()) & set(cells.var_names[:24]) for line in printed.splitlines()]
    assert all(set(cells.var_names[first : first + 8]) in found for first in (0, 8, 16))
    assert (tmp_path / "modules.png").read_bytes().startswith(b"\x89PNG")


def test_scikit_learn_and_linkage():
    table = RANDOM.normal(size=(200, 6))
    table[:, 5] = 1
    classes = RANDOM.permutation(8)[np.digitize(table[:, 2], np.linspace(-1, 1, 7))]
    for given in (table, sparse.csr_array(table), pd.DataFrame(table)):
        assert SelectKBest(score, k=1).fit(given, table[:, 4] ** 2).get_support(indices=True).tolist() == [4]
        scores, p_values = score(given, classes)
        assert scores[2] == ccc(table[:, 2], classes.astype(str)) != score(given, classes * 1.0)[0][2]
        assert p_values[2] == 1 / 100_001
        assert np.isnan([scores[5], p_values[5]]).all()
    np.testing.assert_array_equal(distance(table.T), np.nan_to_num(1 - ccc(table.T), nan=1))
    assert linkage(distance(table.T), "average")[-1, 2] == 1
