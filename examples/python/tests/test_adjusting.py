"""Counts and covariates."""

import anndata
import numpy as np
import pandas as pd
import pytest
from scipy import sparse

from ccc_kokkos import ccc, matrix, pairs

pytestmark = pytest.mark.filterwarnings("ignore:.*(pairs would pass|adjusted for depth|rise together)")


def counts(level, objects):
    """Independent but for depth, and for features 0 and 1."""
    random = np.random.default_rng(1)
    means = level * random.lognormal(0, 1.5, (300, 1)) * random.lognormal(0, 0.5, objects)
    means[:2] = 3 * level * random.lognormal(0, 1, objects)
    return random.poisson(means)


def listed(found):
    return found[["x", "y"]].to_numpy().tolist()


@pytest.mark.parametrize(("level", "objects"), [(0.1, 3000), (20, 300)])
def test_counts_are_adjusted_for_depth_unasked_however_they_were_normalised(level, objects):
    raw = counts(level, objects)
    with pytest.warns(
        UserWarning, match="adjusted for depth, by ranks and tables. To leave depth in, give by_total=False"
    ):
        found = pairs(raw, fdr=0.01)
    assert listed(found) == [[0, 1]]
    assert found["ccc:plain"][0] == ccc(raw[0], raw[1]) == matrix(raw).loc[0, 1] == pairs(raw).ccc[0]
    assert len(pairs(raw, fdr=0.01, by_total=False)) > 1000
    scaled = raw * (1e4 / raw.sum(axis=0))
    for given in (scaled, np.log1p(scaled), sparse.csc_array(np.log1p(scaled).astype(np.float32))):
        top = pairs(given, top=50)
        assert top.attrs["ccc"]["adjustment"]["recovered_counts"]
        pd.testing.assert_frame_equal(top, pairs(raw, top=50), check_exact=True)


def test_abundant_genes_that_follow_depth_closely_stay_independent():
    """With Poisson noise alone, and small and large cells, their cuts are steep steps in depth."""
    random = np.random.default_rng(2)
    depths = random.lognormal(0, 0.3, 3000) * random.choice([1, 3], 3000, p=[0.75, 0.25])
    means = np.r_[np.full(30, 20), np.full(1200, 0.5)]
    values = random.poisson(np.outer(means, depths))
    found = pairs(values, fdr=0.05)
    assert found.attrs["ccc"]["adjustment"]["method"] == "ranks and tables"
    assert found.empty
    best = pairs(values, top=5)
    pd.testing.assert_frame_equal(pairs(sparse.csc_array(values), top=5), best)


@pytest.mark.parametrize("layout", [sparse.csr_array, sparse.csc_array])
def test_depth_is_the_same_however_the_entries_of_a_sparse_matrix_are_stored(layout):
    raw = counts(0.3, 3000)
    clean = layout(raw)
    assert np.count_nonzero(raw, axis=1).max() > 2048  # several batches
    every = layout(raw + 1)
    with_zeros = layout((every.data - 1, every.indices, every.indptr), shape=raw.shape)
    parts = np.c_[clean.data - 1, np.ones_like(clean.data)].ravel()
    repeated = layout((parts, np.repeat(clean.indices, 2), 2 * clean.indptr), shape=raw.shape)
    backwards = np.lexsort((-clean.indices, np.repeat(np.arange(len(clean.indptr) - 1), np.diff(clean.indptr))))
    descending = layout((clean.data[backwards], clean.indices[backwards], clean.indptr), shape=raw.shape)
    expected = pairs(raw, top=50)
    assert expected.attrs["ccc"]["adjustment"]["method"] == "ranks and tables"
    for given in (clean, with_zeros, repeated, descending):
        pd.testing.assert_frame_equal(pairs(given, top=50), expected, check_exact=True)


def test_other_values_are_not_taken_for_counts():
    random = np.random.default_rng(1)
    for values in (random.lognormal(0, 3, (150, 80)), random.integers(1, 6, (150, 80)), counts(20, 80) - 1.5):
        assert pairs(values, top=1).attrs["ccc"]["adjustment"] == {"method": "none"}


def test_a_few_samples_are_adjusted_too():
    found = pairs(counts(200, 10), fdr=0.05)
    assert found.attrs["ccc"]["adjustment"]["covariates"] == ["depth"]
    assert set(map(tuple, listed(found))) <= {(0, 1)}


@pytest.mark.parametrize("objects", [8, 14, 40])
def test_counts_that_depth_all_but_orders_give_no_list(objects):
    random = np.random.default_rng(objects)
    means = [200 * random.lognormal(0, 1.5, (300, 1)) * random.lognormal(0, 0.5, objects) for _ in range(20)]
    assert sum(len(pairs(random.poisson(own), fdr=0.05)) > 0 for own in means) <= 2


def test_rare_genes_that_share_a_cell_give_no_list_however_they_were_saved():
    found = 0
    for seed in range(10):
        random = np.random.default_rng(seed)
        raw = random.poisson(10 ** random.normal(-1.8, 1.05, (900, 1)) * random.lognormal(0, 0.4, 1000))
        found += len(pairs(raw, fdr=0.05)) > 0
        logs = np.log2(1 + 1e4 * raw / raw.sum(axis=0))
        assert listed(pairs(logs, top=5)) == listed(pairs(raw, top=5))
    assert found <= 1


def test_a_panel_has_the_depth_and_the_counts_of_its_whole_table():
    raw = counts(0.3, 1000)
    logs = np.log2(1 + raw * (1e3 / raw.sum(axis=0)))
    whole = pairs(raw, correlations="p").query("y < 5").reset_index(drop=True)
    assert list(pairs(logs, only_features=range(5), correlations="p").p) == list(whole.p)
    assert list(pairs(logs, only_features=[0], against_features=[1], correlations="p").p) == [whole.p[0]]


def test_permutations_allow_for_depth_without_bins():
    found = pairs(counts(20, 4000), only_features=range(30), permutations=999, fdr=0.5)
    assert found.attrs["ccc"]["adjustment"]["method"] == "ranks"
    assert listed(found)[0] == [0, 1]
    assert len(found) < 8


def test_residuals_of_counts_are_refused():
    raw = counts(0.03, 2000)
    means = np.outer(raw.sum(axis=1), raw.sum(axis=0) / raw.sum()) + 1e-9
    with pytest.raises(ValueError, match="Pearson's residuals"):
        pairs((raw - means) / np.sqrt(means), fdr=0.05)


def test_donors_that_are_coded_as_numbers_are_categories():
    random = np.random.default_rng(1)
    donor = 1 + np.arange(300) % 40
    values = random.normal(size=(30, 41))[:, donor] + 0.3 * random.normal(size=(30, 300))
    assert len(pairs(values, fdr=0.05)) > 300
    assert pairs(values, by=donor, fdr=0.05).empty


def test_scaled_anndata_gives_way_to_its_counts():
    raw = counts(0.1, 3000).T
    cells = anndata.AnnData(raw - raw.mean(axis=0), layers={"counts": sparse.csr_array(raw)})
    pd.testing.assert_frame_equal(pairs(cells, layer="X", top=3), pairs(anndata.AnnData(cells.X), top=3))
    with pytest.warns(UserWarning, match="X has negative values, so the layer 'counts' is used"):
        assert listed(pairs(cells, fdr=0.01)) == [["0", "1"]]
    cells.X[0, 0] = np.nan
    cells.raw = anndata.AnnData(cells.layers.pop("counts"))
    with pytest.warns(UserWarning, match="X has negative values, so the layer 'raw' is used"):
        assert listed(pairs(cells, permutations=99, top=1)) == listed(pairs(cells, layer="raw", top=1)) == [["0", "1"]]


def test_antibodies_are_no_genes():
    raw = counts(0.1, 1000).T
    cells = anndata.AnnData(np.c_[np.random.default_rng(0).poisson(500, (1000, 3)), raw].astype(np.float32))
    cells.var["feature_types"] = ["Antibody Capture"] * 3 + ["Gene Expression"] * 300
    with pytest.warns(UserWarning, match="skipped 3 features that are no genes"):
        found = pairs(cells, top=5)
    assert listed(found)[0] == ["3", "4"]
    assert list(found.evidence) == list(pairs(raw.T, top=5).evidence)
    assert len(pairs(cells, feature_type="Antibody Capture")) == 3
