"""Counts and covariates."""

import anndata
import numpy as np
import pandas as pd
import pytest
from scipy import sparse

from ccc_kokkos import ccc, matrix, pairs

pytestmark = pytest.mark.filterwarnings("ignore:.*(pairs would pass|adjusted for depth|measure depth poorly)")


def counts(level, objects):
    """Independent but for depth, and for features 0 and 1."""
    random = np.random.default_rng(1)
    means = level * random.lognormal(0, 1.5, (300, 1)) * random.lognormal(0, 0.5, objects)
    means[:2] = 3 * level * random.lognormal(0, 1, objects)
    return random.poisson(means)


def listed(found):
    return found[["x", "y"]].to_numpy().tolist()


@pytest.mark.parametrize(("level", "objects", "method"), [(0.1, 3000, "tables"), (20, 300, "ranks")])
def test_counts_are_adjusted_for_depth_unasked_however_they_were_normalised(level, objects, method):
    raw = counts(level, objects)
    with pytest.warns(UserWarning, match=f"adjusted for depth, by {method}. To leave depth in, give by_total=False"):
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
    assert found.attrs["ccc"]["adjustment"]["method"] == "tables"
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
    assert expected.attrs["ccc"]["adjustment"]["method"] == "tables"
    for given in (clean, with_zeros, repeated, descending):
        pd.testing.assert_frame_equal(pairs(given, top=50), expected, check_exact=True)


def test_other_values_are_not_taken_for_counts():
    random = np.random.default_rng(1)
    for values in (random.lognormal(0, 3, (150, 80)), random.integers(1, 6, (150, 80)), counts(20, 80) - 1.5):
        assert pairs(values, top=1).attrs["ccc"]["adjustment"] == {"method": "none"}


def test_a_few_samples_are_left_unadjusted():
    assert pairs(counts(20, 6), top=1).attrs["ccc"]["adjustment"] == {"method": "none"}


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
