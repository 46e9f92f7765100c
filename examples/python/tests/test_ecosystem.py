"""Other libraries' objects, in and out."""

import datetime
from decimal import Decimal

import anndata
import numpy as np
import pandas as pd
import polars as pl
import pyarrow as pa
import pytest
from matplotlib.figure import Figure
from scipy import sparse
from scipy.cluster.hierarchy import linkage
from sklearn.feature_selection import SelectFwe, SelectKBest

from ccc_kokkos import ccc, distance, matrix, neighbors, pairs, plot_pair, score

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
    with pytest.warns(UserWarning, match="20 objects have no 'kind'"):
        grouped = pl.DataFrame(pairs(make(COLUMNS), by="kind", combine="mean"))
    assert (grouped["k_x"].null_count(), grouped.columns[-2:]) == (3, ["ccc:u", "ccc:v"])


def test_decimals_dates_and_series_in_another_order():
    assert ccc(pl.Series([Decimal(int(i)) / 4 for i in X]), X) == 1
    for dates in (pd.date_range("2020", periods=60), pl.Series([datetime.date.fromordinal(1 + i) for i in range(60)])):
        assert ccc(dates, X) == 1
    decimals = [Decimal(int(i)) / 4 for i in X]
    for column in (decimals, pd.array(decimals, pd.ArrowDtype(pa.decimal128(5, 2))), X.astype(object)):
        assert pairs(pd.DataFrame({"a": column, "b": X}), correlations="pearson").pearson[0] == pytest.approx(1)
    assert ccc(pd.Series(X), pd.Series(X).sample(frac=1, random_state=0)) == 1


@pytest.mark.parametrize("make", [pl.DataFrame, pa.table, pa.record_batch])
def test_other_frames_join_on_an_id_column_and_get_nulls(make):
    ids = [f"s{i}" for i in X]
    found = pl.DataFrame(pairs(make({"id": ids, "a": X, "flat": 0 * X}), make({"id": ids[::-1], "b": X[::-1] % 30})))
    assert found.rows() == [("a", "b", *pairs([X, X % 30]).iloc[0, 2:]), ("flat", "b", None, 60, None, None)]


def test_a_table_of_booleans_holds_numbers():
    seen = np.random.default_rng(1).random((8, 90)) < np.linspace(0.05, 0.9, 90)
    seen[0, 3:] = False
    options = {"by_total": True, "bins": 3, "min_nonzero": 5}
    expected = pairs(seen.astype(int), **options)
    assert expected.ccc.isna().sum() >= 7
    for given in (seen, sparse.csr_array(seen), pd.DataFrame(seen.T)):
        pd.testing.assert_frame_equal(pairs(given, **options), expected)


def test_score_selects_one_predictor_among_thousands_and_ranks_prices():
    table = np.random.default_rng(1).normal(size=(200, 6000))
    prices = (1000 * table[:, 7]).astype(int)
    assert SelectFwe(score, alpha=0.01).fit(table, prices).get_support(indices=True).tolist() == [7]
    assert score(table[:, 7:8], prices)[0] == ccc(table[:, 7], prices)


def test_anndata_in_its_other_forms(tmp_path):
    cells = simulated_cells()
    cells.var["symbol"] = cells.var_names.str.upper()
    cells.layers["flipped"] = cells.X[::-1]
    cells.raw = cells
    cells.write_h5ad(tmp_path / "cells.h5ad")
    for given in (cells.raw, anndata.read_h5ad(tmp_path / "cells.h5ad", backed="r")):
        pd.testing.assert_frame_equal(pairs(given), pairs(cells))
    assert set(pairs(cells, cells, layer="flipped", namesakes=True).ccc) == {1}
    found = pairs(cells, only_features=["G3", "g1"], against_features="G2", label="symbol")
    assert found[["x", "y"]].to_numpy().tolist() == [["G1", "G2"], ["G3", "G2"]]
    assert found.attrs["ccc"]["data"] == {"name": "the data", "features": 40, "objects": 600}
    ax = plot_pair(cells[:, "g1"], cells[:, "g2"], ax=Figure().subplots())
    assert ax.get_xlabel() == "g1"
    assert f"{found.ccc[0]:.3f}" in ax.get_title()


def test_hopeless_calls_are_refused_and_whole_floats_are_k():
    with pytest.raises(MemoryError, match="as with top=1000 or min="):
        pairs(np.broadcast_to(X, (3_000_000, 60)))
    with pytest.raises(ValueError, match="give the largest k"):
        ccc(X, X, range(2, 10**10))
    assert ccc(X, X % 7, [2.0, 3.0]) == ccc(X, X % 7, 3)
    with pytest.raises(TypeError, match="k must be an integer"):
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
    assert neighbors(cells, 3, min_nonzero="5%", sort="ccc", where={"batch": ("p", "q")}) is None
    cells.write_h5ad(tmp_path / "cells.h5ad")
    stored = anndata.read_h5ad(tmp_path / "cells.h5ad")
    network = stored.varp[stored.uns["ccc"]["connectivities_key"]].toarray()
    assert stored.uns["ccc"]["params"].items() >= {"n_neighbors": 3, "seed": 0, "min_nonzero": "5%"}.items()
    np.testing.assert_array_equal(stored.varp[stored.uns["ccc"]["distances_key"]].data, 1 - network[network > 0])
    np.testing.assert_array_equal(network, neighbors(frame, 3, sort="ccc").toarray().T)
    np.testing.assert_array_equal(np.sort(network)[:, -3:], np.sort(matrix(frame))[:, -4:-1])


def test_scikit_learn_and_linkage():
    table = np.random.default_rng(1).normal(size=(200, 6))
    table[:, 5] = 1
    classes = np.array([3, 0, 6, 1, 7, 4, 2, 5])[np.digitize(table[:, 2], np.linspace(-0.6, 0.6, 7))]
    for given in (table, sparse.csr_array(table), pd.DataFrame(table)):
        assert SelectKBest(score, k=1).fit(given, table[:, 4] ** 2).get_support(indices=True).tolist() == [4]
        scores, p_values = score(given, classes)
        assert scores[2] == ccc(table[:, 2], classes.astype(str)) != score(given, classes * 1.0)[0][2]
        assert 0 < p_values[2] < 1e-50
        assert score(given, classes, permutations=999)[1][2] == 1 / 1000
        assert np.isnan([scores[5], p_values[5]]).all()
    np.testing.assert_array_equal(distance(table.T), np.nan_to_num(1 - ccc(table.T), nan=1))
    assert linkage(distance(table.T), "average")[-1, 2] == 1
