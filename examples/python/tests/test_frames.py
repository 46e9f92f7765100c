from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from matplotlib.figure import Figure
from scipy.spatial.distance import squareform
from scipy.stats import false_discovery_control

from ccc_kokkos import ccc, matrix, pairs, plot_pair

ROOT = Path(__file__).parents[3]
GENES = pd.read_csv(ROOT / "examples/data/all_top400.tsv", sep="\t", index_col=0).T
SAMPLES = pd.read_csv(ROOT / "examples/data/all_samples.tsv", sep="\t", dtype={"sample": str}).set_index("sample")


def test_matrix_is_labelled_like_corr():
    frame = GENES.iloc[:, :6].assign(flat=1.0, sex=SAMPLES["sex"])
    result = matrix(frame)
    assert list(result.index) == list(result.columns) == list(frame.columns)
    np.testing.assert_array_equal(np.diag(result), [1] * 6 + [np.nan, 1])
    np.testing.assert_array_equal(squareform(result, checks=False), ccc(frame))
    pd.testing.assert_frame_equal(result, result.T)
    pd.testing.assert_frame_equal(matrix(frame, frame[::-1]), result)
    assert matrix(frame[["sex"]]).to_numpy().tolist() == [[1]]


def test_against_joins_on_the_index_and_matches_the_reference():
    expected = pd.read_csv(
        ROOT / "test/data/expected_all_top400_against_samples.tsv",
        sep="\t",
        converters={"ccc": lambda cell: float(cell.replace("NA", "nan"))},
    )
    both = expected.merge(pairs(GENES, SAMPLES.sample(frac=1, random_state=0)), on=["x", "y"], suffixes=("", "_ours"))
    assert len(both) == len(expected)
    both.loc[both.y == "cod", "ccc"] = np.nan  # an id for each sample, which can tell nothing
    np.testing.assert_array_equal(both[["ccc", "n"]], both[["ccc_ours", "n_ours"]])
    with pytest.warns(UserWarning, match="100 objects matched by id; 28 only in the data"):
        assert set(pairs(GENES, SAMPLES["BT"][:100])["n"]) == {100}
    with pytest.raises(ValueError, match="0 objects matched by id"):
        pairs(GENES, SAMPLES.reset_index(drop=True).drop(columns="cod"))
    with pytest.raises(ValueError, match="feature 'diagnosis' is missing for the object"):
        pairs(GENES, SAMPLES, missing="error")


def test_selections_equal_filtering_every_pair():
    frame = GENES.iloc[:, :60]
    every = pairs(frame, permutations=999)
    assert list(every.columns) == ["x", "y", "ccc", "n", "k_x", "k_y", "p", "q"]
    np.testing.assert_allclose(every["q"], false_discovery_control(every["p"]), rtol=1e-14)
    ranked = every.sort_values("ccc", ascending=False, kind="stable")
    nearest = {ranked[(ranked["x"] == name) | (ranked["y"] == name)].index[0] for name in frame}
    for options, expected in [
        ({"top": 7}, ranked[:7]),
        ({"min": 0.2}, ranked[ranked["ccc"] >= 0.2]),
        ({"fdr": 0.05}, ranked[ranked["q"] <= 0.05]),
        ({"neighbors": 1}, ranked[ranked.index.isin(nearest)]),
    ]:
        assert 0 < len(expected) < len(every)
        found = pairs(frame, permutations=999, sort="ccc", **options)
        pd.testing.assert_frame_equal(
            found.drop(columns="q"), expected.drop(columns="q").reset_index(drop=True), check_exact=True
        )
        q_values = false_discovery_control(np.r_[found.p, np.ones(len(every) - len(found))])
        np.testing.assert_allclose(found.q, q_values[: len(found)], rtol=1e-14)
    assert pairs(frame, min=1).empty


def test_plot_pair_draws_the_winning_cuts():
    x = pd.Series(np.arange(100), name="dose")
    ax = plot_pair(x, (x - 49.5) ** 2, ax=Figure().subplots())
    vertical = [line.get_xdata()[0] for line in ax.lines if line.get_xdata()[0] == line.get_xdata()[1]]
    assert vertical == [9.5 + 10 * i for i in range(9)]
    assert (len(ax.lines), ax.get_xlabel(), ax.get_title().split(",")[0]) == (
        9 + 4,
        "dose",
        "CCC = 0.593 at k = 10 and 5\ny dips",
    )
    ax = plot_pair(SAMPLES["sex"], GENES["41214_at"], ax=Figure().subplots())
    assert [label.get_text() for label in ax.get_xticklabels()] == ["F", "M"]
    with pytest.raises(ValueError, match="id '0' is repeated"):
        plot_pair(x.rename(index={1: 0}), x[::-1], ax=ax)
    with pytest.raises(ValueError, match="subtract an offset"):
        plot_pair(x + 2**60, x, ax=ax)
    with pytest.raises(ValueError, match="subtract an offset"):
        plot_pair((x + 2**60).astype("Int64"), x, ax=ax)


def test_plot_pair_draws_values_and_never_their_ranks():
    x = np.arange(100)
    for wide in (x.astype(np.longdouble) * 2**55, pd.array(x * 2**55, dtype="Int64")):
        ax = plot_pair(wide, x, ax=Figure().subplots())
        np.testing.assert_array_equal(ax.collections[0].get_offsets()[:, 0], x * 2.0**55)
        assert ax.lines[0].get_xdata()[0] == 49.5 * 2**55


def test_plot_pair_keeps_cuts_in_sight_and_colours_in_line():
    x = pd.Series(np.arange(100.0))
    assert plot_pair(x.mask(x < 50, -np.inf), x, ax=Figure().subplots()).lines[0].get_xdata()[0] == 50
    for colours in (x[::-1], x.to_numpy()):
        points = plot_pair(x.mask(x == 3), x, c=colours, ax=Figure().subplots()).collections[0]
        assert (
            points.get_array().compressed().tolist()
            == points.get_offsets()[:, 1].compressed().tolist()
            == x.drop(3).tolist()
        )
    with pytest.raises(ValueError, match="the Series for c lacks the index label 0"):
        plot_pair(x, x, c=x.rename(index=str), ax=Figure().subplots())
