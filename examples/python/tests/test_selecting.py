"""Sparse input, sequential p-values, support, bounds and groups."""

import importlib.metadata
import inspect
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from matplotlib.figure import Figure
from scipy import sparse

from ccc_kokkos import _core, ccc, info, matrix, pairs, plot_pair

DATA = Path(__file__).parents[2] / "data"
GENES = pd.read_csv(DATA / "all_top400.tsv", sep="\t", index_col=0).T.iloc[:, :40]
SAMPLES = pd.read_csv(DATA / "all_samples.tsv", sep="\t", dtype={"sample": str}).set_index("sample")
COUNTS = np.random.default_rng(0).poisson(np.linspace(0, 2, 12)[:, None], (12, 90))

pytestmark = pytest.mark.filterwarnings("ignore:.* (p-values are|pairs would pass)")


def assert_same(a, b):
    pd.testing.assert_frame_equal(a, b, check_exact=True)


@pytest.mark.parametrize("kind", [sparse.csr_array, sparse.csc_matrix, sparse.coo_array, sparse.lil_matrix])
@pytest.mark.parametrize("dtype", ["f4", "f8", "i1", "u4", "u8", "?"])
def test_sparse_equals_dense(kind, dtype):
    dense = COUNTS.astype(dtype)
    np.testing.assert_array_equal(ccc(kind(dense), pvalue_n_perms=30), ccc(dense, pvalue_n_perms=30))
    assert_same(matrix(kind(dense), dense[3:5]), matrix(dense, dense[3:5]))
    options = {"top": 9, "by": np.arange(90) % 2, "correlations": ["pearson", "spearman"]}
    assert_same(pairs(kind(dense), **options), pairs(dense, **options))


def test_arrays_are_numbered_and_sparse_faults_named():
    assert pairs(COUNTS)[["x", "y"]].to_numpy().tolist() == np.transpose(np.triu_indices(12, 1)).tolist()
    rows = sparse.csr_matrix(COUNTS)
    assert ccc(rows[5], rows[6]) == ccc(COUNTS[5], COUNTS[6])
    gapped = rows.astype(float)
    gapped.data[0] = np.nan
    with pytest.raises(ValueError, match="feature '1' is missing for the object"):
        pairs(gapped, missing="error")
    rows.indices[3] = 90
    with pytest.raises(ValueError, match="entry 3, of feature 1, has the index 90"):
        ccc(rows)


def test_fdr_alone_is_closed_form_and_close_to_the_draws():
    with pytest.warns(UserWarning, match="upper bounds"):
        found = pairs(GENES, fdr=0.05, permutations="auto")
    assert list(found.columns[6:]) == ["p", "q", "draws", "exceedances", "evidence"]
    assert list(pairs(GENES, fdr=0.05).columns[6:]) == ["p", "q", "evidence", "trend", "shape"]
    closed = pairs(GENES, fdr=0.05, test="ccc")
    assert list(closed.columns[6:]) == ["p", "q", "evidence"]
    np.testing.assert_allclose(closed.evidence, -np.log10(closed.p), rtol=1e-12)
    assert len(closed.merge(found, on=["x", "y"])) >= 0.85 * max(len(closed), len(found))
    capped = pairs(GENES, permutations="auto", max_permutations=20_000)
    assert set(zip(found.x, found.y, strict=True)) == set(capped[capped.q <= 0.05][["x", "y"]].itertuples(index=False))
    assert ccc(range(100), range(100), pvalue_n_perms="auto", max_permutations=999) == (1, 0.001)


def test_advice_tells_too_few_draws_from_no_dependence():
    noise = np.random.default_rng(1).random((150, 60))
    assert pairs(noise.round(1), fdr=0.05).empty
    noise[1:24:2] = noise[:24:2]
    with pytest.warns(UserWarning, match="Give more, or none for closed-form p-values"):
        assert pairs(noise, fdr=0.05, permutations=15).empty
    assert list(pairs(noise, fdr=0.05).x[:12]) == list(range(0, 24, 2))
    with pytest.warns(UserWarning, match="12 of the 12 p-values are at their floor of 1/100"):
        pairs(noise, top=12, permutations=99)


def test_support():
    rare = np.zeros((6, 100))
    rare[:4, 0], rare[4:] = 1, np.random.default_rng(0).random((2, 100))
    rare[5] += 3 * rare[4]
    assert pairs(rare, top=1)[["x", "y"]].to_numpy().tolist() == [[4, 5]]
    assert len(pairs(rare, top=6, min_nonzero="2%")) == len(pairs(rare, top=6, min_nonzero=2)) == 1
    assert len(pairs(rare, top=99, min_nonzero="1%")) == 15
    rare[4, 5:] = np.nan
    with pytest.warns(UserWarning, match="0 of the 1 pairs would pass"):
        pairs(rare[4:], top=1)
    assert pairs(rare[4:], top=1, min_objects=6).empty
    with pytest.raises(ValueError, match="takes a count, or a share"):
        pairs(rare, min_nonzero=0.1)


def test_bounds_and_correlations():
    every = pairs(GENES, correlations=["pearson", "spearman"])
    for kind in ("pearson", "spearman"):
        np.testing.assert_allclose(every[kind], GENES.corr(kind).to_numpy()[np.triu_indices(40, 1)], atol=1e-13)
    kept = every[(every.pearson.abs() <= 0.2) & (every.spearman.abs() >= 0.1) & (every.ccc <= 0.08)]
    found = pairs(
        GENES, max_pearson=0.2, min_spearman=0.1, max=0.08, top=5, correlations=["pearson", "spearman"], sort="ccc"
    )
    assert_same(found, kept.sort_values("ccc", ascending=False, kind="stable")[:5].reset_index(drop=True))


def test_groups_are_aligned_and_combined():
    with pytest.warns(UserWarning, match="3 objects have no 'sex'"):
        found = pairs(GENES, by=SAMPLES["sex"][::-1], combine="mean")
    own = {sex: pairs(GENES[SAMPLES["sex"] == sex]) for sex in "FM"}
    for sex in "FM":
        np.testing.assert_array_equal(found[f"ccc:{sex}"], own[sex].ccc)
        assert_same(pairs(GENES, annotations=SAMPLES, where={"sex": sex}), own[sex])
    np.testing.assert_array_equal(found.ccc, (42 * own["F"].ccc + 83 * own["M"].ccc) / 125)
    assert found.k_x.isna().all()
    assert set(found.n) == {125}
    known = GENES.join(SAMPLES["sex"]).dropna()
    assert_same(pairs(known, by="sex", combine="mean"), found)
    np.testing.assert_array_equal(pairs(known, by="sex", combine="min").ccc, np.minimum(own["F"].ccc, own["M"].ccc))
    deep = np.random.default_rng(0).poisson(np.linspace(0.2, 1, 12)[:, None], (12, 90))
    by_depth = pairs(deep, by_total=True, bins=3)
    assert_same(
        by_depth,
        pairs(deep, by=np.floor(2**16 * np.log1p(deep)).sum(axis=0), bins=3).set_axis(by_depth.columns, axis=1),
    )
    both = pd.DataFrame({"a": np.arange(90) % 2, "b": ["u"] * 45 + ["t"] * 45})
    assert list(pairs(COUNTS, by=both, combine="mean").columns[6:]) == ["ccc:0,t", "ccc:0,u", "ccc:1,t", "ccc:1,u"]


def test_groups_that_cannot_be_used():
    with pytest.raises(ValueError, match="by names 'lineage', but annotations has"):
        pairs(GENES, annotations=SAMPLES, by="lineage")
    with pytest.raises(ValueError, match="not for their min"):
        pairs(COUNTS, by=np.arange(90) % 2, combine="min", fdr=0.1)
    with pytest.warns(UserWarning, match="1 of the 2 groups have too few objects"):
        pairs(COUNTS, by=np.arange(90) < 2, combine="mean")
    with pytest.warns(UserWarning, match="from 20 to 70 objects"):
        pairs(COUNTS, by=np.arange(90) < 20, combine="range")
    with pytest.raises(TypeError, match="unexpected keyword argument 'bye'"):
        pairs(COUNTS, bye=1)


def test_ranks_and_self_pairs():
    ranks = matrix(GENES).mask(np.eye(40, dtype=bool)).rank(axis=1, ascending=False, method="first")
    for row in pairs(GENES, neighbors=3, ranks=True, sort="ccc").itertuples():
        for given, rank in ((row.rank_x, ranks.loc[row.x, row.y]), (row.rank_y, ranks.loc[row.y, row.x])):
            assert given == rank if rank <= 3 else given is pd.NA
    nearest = pairs(GENES, GENES, neighbors=1, skip_self=True, sort="ccc").set_index("x")["y"]
    assert nearest.to_dict() == ranks.idxmin(axis=1).to_dict()
    some = pairs(GENES, against_features=GENES.columns[[3, 7]], skip_self=True)
    assert len(some) == 2 * 39
    assert not (some.x == some.y).any()


def test_plot_pair_colours_by_a_group_and_keeps_text_as_text():
    x = pd.Series(np.arange(9.0), name=r"$\cost$")
    hue = pd.Series(["_a", r"$\b$", None] * 3, name="$^$")[::-1]
    ax = plot_pair(x, pd.Series(["$_$", "u", "v"] * 3), hue=hue, ax=Figure().subplots())
    ax.figure.draw_without_rendering()
    assert [text.get_text() for text in ax.get_legend().get_texts()] == [r"$\b$", "_a", "missing"]
    assert ax.collections[1].get_offsets()[:, 0].compressed().tolist() == [0, 3, 6]


def test_every_option_of_the_engine_is_a_typed_keyword():
    keywords = inspect.signature(pairs).parameters
    for name, _, usual, help_text, is_for_pairs in _core.options():
        own = keywords["correlations" if name == "with" else name]
        assert not usual or str(own.default) == usual
        assert help_text in pairs.__doc__
        assert (name in inspect.signature(matrix).parameters) != is_for_pairs
    assert len(keywords) == len(_core.options()) + 5
    assert importlib.metadata.version("ccc-kokkos") == info()["version"]
