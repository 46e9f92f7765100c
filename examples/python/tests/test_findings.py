"""Differences, modules, exports and the report."""

import os
import re
import resource
import shutil
import subprocess
import sys
from html.parser import HTMLParser
from pathlib import Path

import anndata
import igraph
import networkx
import numpy as np
import pandas as pd
import pytest
from matplotlib.figure import Figure
from scipy import sparse
from sklearn.metrics import adjusted_rand_score

from ccc_kokkos import modules, neighbors, pairs, plot_pair, report

pytestmark = pytest.mark.filterwarnings("ignore:.*(pairs would pass|adjusted for|rise together)")
ODD_NAMES = ["<script>alert(1)</script>", '$a_$ & "b"', "基因", "=1+1"]


def planted_modules(objects=300, independent=100):
    """Fifteen of ten features. In every other module, half of the features bend."""
    random = np.random.default_rng(1)
    values = np.repeat(random.normal(size=(objects, 15)), 10, axis=1)
    bends = (np.arange(150) // 10 % 2 == 0) & (np.arange(150) % 2 == 0)
    values[:, bends] = 1.6 * np.abs(values[:, bends])
    values = np.c_[values, np.zeros((objects, independent))]
    return pd.DataFrame(values + 0.4 * random.normal(size=values.shape)).add_prefix("g")


def planted_cells():
    random = np.random.default_rng(2)
    change = planted_modules(1500, 250).to_numpy()
    counts = random.poisson(
        np.r_[np.full(150, 1.0), np.full(250, 0.3)] * random.lognormal(0, 0.4, (1500, 1)) * np.exp(0.7 * change)
    )
    return anndata.AnnData(sparse.csr_matrix(counts.astype(np.float32)))


def test_planted_differences_are_found_and_little_else():
    random = np.random.default_rng(1)
    values, is_ill = random.normal(size=(300, 400)), np.arange(400) % 2 == 0
    for i in range(30):
        x = values[2 * i]
        shape = (is_ill * x, is_ill * (x**2 - 1), np.where(is_ill, x, -x))[i % 3]
        values[2 * i + 1] += (0.9, 1.7, 0.75)[i % 3] * shape
    found = pairs(values + is_ill, by=is_ill, combine="range", fdr=0.05)
    is_planted = (found["x"] % 2 == 0) & (found["y"] == found["x"] + 1) & (found["x"] < 60)
    assert is_planted.sum() >= 26
    assert (~is_planted).sum() <= 3
    assert found.attrs["ccc"]["adjustment"]["shuffles"] == 20
    with pytest.warns(UserWarning, match="too few units"):
        assert pairs(values, by=is_ill, combine="range", fdr=0.05, units=np.arange(400) % 4).empty


@pytest.mark.parametrize("as_given", [np.asarray, sparse.csr_array])
def test_a_range_has_the_correlations_of_each_group(as_given):
    random = np.random.default_rng(2)
    group = np.arange(300) % 2
    x = random.poisson(1.0, 300)
    values = np.array([x, random.poisson(np.where(group, 2 * x, 4 / (1 + x)))])
    found = pairs(as_given(values), by=group, combine="range", correlations=["pearson", "spearman"]).iloc[0]
    for own in (0, 1):
        frame = pd.DataFrame(values[:, group == own].T)
        for kind in ("pearson", "spearman"):
            assert found[f"{kind}:{own}"] == pytest.approx(frame.corr(kind).iloc[0, 1], abs=1e-12)
    by = pd.DataFrame({"group": group, "age": x + random.random(300)})
    adjusted = pairs(as_given(values), by=by, combine="range", correlations="pearson")
    by_hand = pairs(values[:, 1::2], by=by["age"].to_numpy()[1::2], correlations="pearson")
    assert adjusted["pearson:1"][0] == pytest.approx(by_hand["pearson"][0], abs=1e-12)
    assert by_hand["pearson"][0] < found["pearson:1"] - 0.3


def test_planted_modules_come_back():
    found = modules(planted_modules())
    assert adjusted_rand_score(np.arange(150) // 10, found.iloc[:150].fillna(0)) > 0.9
    assert found.iloc[150:].isna().mean() > 0.9
    pd.testing.assert_series_equal(found, modules(planted_modules()))
    assert modules(planted_modules().iloc[:, 150:]).isna().all()


def test_a_lone_module_is_one_and_opposed_programmes_are_two():
    random = np.random.default_rng(3)
    state = random.normal(size=(400, 1))
    for size in (30, 100, 400):
        assert (modules(pd.DataFrame(state + random.normal(size=(400, size))), seed=np.int64(3)) == 1).all()
    values = np.c_[state * np.r_[np.ones(8), -np.ones(6)], 2 * np.abs(state) * np.ones(3)]
    found = modules(pd.DataFrame(values + 0.5 * random.normal(size=values.shape)))
    assert (found[:8].nunique(), found[8:14].nunique(), found.nunique(), found.count()) == (1, 1, 2, 17)


def test_modules_take_a_list_and_give_strengths():
    frame = planted_modules().iloc[:, :40]
    frame["g15"] += np.random.default_rng(0).normal(size=300)
    listed, expected = pairs(frame, fdr=0.05), modules(frame, strength=True)
    found = modules(listed, strength=True).reindex(frame.columns)
    assert adjusted_rand_score(found["module"], expected["module"]) == 1
    assert (found["strength"].iloc[10:20].idxmin(), found["strength"].max()) == ("g15", 1)
    with pytest.raises(ValueError, match="tested pairs"):
        modules(pairs(frame, top=9))
    with pytest.raises(ValueError, match="one set"):
        modules(pairs(frame, against_features="g1", fdr=0.05))


def test_raw_and_backed_views_work_or_fail_first(tmp_path):
    cells = planted_cells()
    cells.raw = cells
    assert neighbors(cells.raw).shape == (400, 400)
    assert modules(cells.raw).count() > 50
    cells.write_h5ad(tmp_path / "cells.h5ad")
    for call in (modules, neighbors):
        with pytest.raises(ValueError, match="to_memory"):
            call(anndata.read_h5ad(tmp_path / "cells.h5ad", backed="r")[:900], progress=pytest.fail)


def test_anndata_gets_modules_and_scores_that_can_be_saved(tmp_path):
    cells = planted_cells()
    modules(cells, only_features=cells.var_names[5:])
    cells.write_h5ad(tmp_path / "cells.h5ad")
    cells = anndata.read_h5ad(tmp_path / "cells.h5ad")
    assert cells.var["ccc_module"].iloc[:5].isna().all()
    score = cells.obsm["ccc_modules"][f"module_{cells.var['ccc_module'].iloc[15]}"]
    assert np.corrcoef(score, planted_modules(1500, 250)["g15"])[0, 1] > 0.7
    assert (score.mean(), score.std(ddof=0)) == pytest.approx((0, 1), abs=1e-6)


class Page(HTMLParser):
    def __init__(self, path):
        super().__init__()
        self.tags, self.links, self.text = [], [], ""
        self.feed(path.read_text(encoding="utf-8"))

    def handle_starttag(self, tag, attributes):
        self.tags.append(tag)
        self.links += [value for name, value in attributes if name.endswith(("href", "src"))]

    def handle_data(self, data):
        self.text += data


def test_the_report_is_one_page_in_which_names_stay_text(tmp_path):
    frame = planted_modules(independent=10).iloc[:, np.r_[:30, 150:160]].copy()
    frame[ODD_NAMES] = frame[["g0", "g1", "g10", "g11"]] + 1e-3
    report(frame, tmp_path / "r.html", by=pd.Series(["<i>", "b"] * 150, name="batch"))
    page = Page(tmp_path / "r.html")
    assert not {"script", "i", "link"} & set(page.tags)
    assert all(link.startswith(("#", "data:")) for link in page.links)
    shapes = pairs(frame, by=["<i>", "b"] * 150, fdr=0.05)["shape"].value_counts()
    listed = shapes.sum()
    assert page.tags.count("svg") == 2 + 6 + 6 + shapes.clip(upper=3).sum() + 1
    for phrase in [
        *ODD_NAMES,
        f"{listed} of 946 pairs are dependent",
        "'batch' (2 categories)",
        "Pividori M",
        "Kallenberg WCM",
        f"Y dips: {shapes['y dips']} pairs",
        "3 modules",
    ]:
        assert phrase in page.text


@pytest.mark.parametrize(
    ("options", "phrase"),
    [
        ({"only_features": ["g150", "g151", "g152"]}, "0 of 3 pairs"),
        ({"by": "state", "combine": "range", "units": np.arange(300) // 2, "top": 3}, "shuffles of the group labels"),
        ({"against_features": ["state", "g1"], "skip_self": True, "neighbors": 1}, "closed-form"),
        ({"most_variable": 8, "permutations": 99}, "99 permutations"),
    ],
)
def test_reports_of_other_jobs(tmp_path, options, phrase):
    frame = planted_modules(independent=3).iloc[:, np.r_[:12, 150:153]].assign(state=["ill", "well"] * 150)
    report(frame, tmp_path / "r.html", **options)
    assert phrase in Page(tmp_path / "r.html").text


def test_a_report_takes_a_list_and_calls_only_pairs_without_a_trend_non_linear(tmp_path):
    frame, path = planted_modules().iloc[:, :30], tmp_path / "r.html"
    listed = pairs(frame, by=frame.index % 2, fdr=0.05)
    report(listed, path)
    assert all(phrase in Page(path).text for phrase in (f"{len(listed)} of 435 pairs", "3 modules", "Rising: "))
    report(listed, path, source=frame, by=frame.index % 2)
    marked = Page(path).text.split("The top non-linear pairs")[1].split("Shapes")[0]
    trends = [float(own) for own in re.findall(r"trend (-?0\.\d+)", marked)]
    assert len(trends) == 6
    assert max(map(abs, trends)) < 2.58 / 299**0.5
    with pytest.raises(ValueError, match="not of this source"):
        report(listed, path, source=frame)


def test_a_failed_write_leaves_the_old_report(tmp_path):
    (path := tmp_path / "r.html").write_text("old")
    listed, limits = pairs(planted_modules().iloc[:, :10], fdr=0.05), resource.getrlimit(resource.RLIMIT_FSIZE)
    resource.setrlimit(resource.RLIMIT_FSIZE, (1000, limits[1]))
    try:
        with pytest.raises(OSError, match="too large"):
            report(listed, path)
    finally:
        resource.setrlimit(resource.RLIMIT_FSIZE, limits)
    assert (path.read_text(), list(tmp_path.iterdir())) == ("old", [path])


def test_plot_pair_has_the_coefficient_of_the_table():
    cells = planted_cells()
    cells.obs["batch"] = ["u", "v", None] * 500
    with pytest.warns(UserWarning, match="500 objects have no 'batch'"):
        row = pairs(cells, by="batch", top=1).iloc[0]
    with pytest.warns(UserWarning, match="500 objects have no 'batch'"):
        ax = plot_pair(row["x"], row["y"], data=cells, by="batch", ax=Figure().subplots())
    assert ax.get_title().splitlines() == [
        f"CCC = {row['ccc']:.3f} at k = {row['k_x']} and {row['k_y']}",
        f"{row['shape']}, trend {row['trend']:.2f}, p = {10 ** -row['evidence']:.2g}",
        "adjusted for 'batch', depth",
    ]
    assert [text.get_text() for text in ax.get_legend().get_texts()] == ["u", "v"]

    with pytest.raises(TypeError, match="data="):
        plot_pair(row["x"], row["y"])

    frame = planted_modules()
    row = pairs(frame[["g10", "g11"]], by=frame["g12"]).iloc[0]
    ax = plot_pair(frame["g10"], frame["g11"], by=frame["g12"], ax=Figure().subplots())
    assert f"{row['ccc']:.3f}" in ax.get_title()
    assert (ax.get_xlabel(), len(ax.lines)) == ("g10, residual", row["k_x"] + row["k_y"] - 2)
    assert "\ny dips, trend" in plot_pair(frame["g1"], frame["g0"], ax=Figure().subplots()).get_title()


def test_plot_pair_spreads_ties_and_keeps_its_labels_apart():
    random = np.random.default_rng(1)
    kinds = pd.Series(random.choice([f"a long name of cell type {i}" for i in range(12)], 50_000))
    ax = plot_pair(kinds, random.poisson(0.5, 50_000), hue=kinds.str[-1], ax=Figure((4, 4)).subplots())
    assert len(np.unique(ax.collections[0].get_offsets()[:, 1])) > 1000
    sizes, counts = ax.collections[0].get_sizes(), ax.collections[0].get_offsets()[:, 1]
    assert sizes[np.nanargmax(counts)] > 4 * np.median(sizes)
    ax.figure.draw_without_rendering()
    boxes = [part.get_window_extent() for part in (*ax.get_xticklabels(), ax.xaxis.label, ax.title, ax.get_legend())]
    assert all(box.count_overlaps(boxes) == 1 and ax.figure.bbox.contains(box.x0, box.y0) for box in boxes)


def test_graphml_is_read_back_with_every_column(tmp_path):
    frame = planted_modules().iloc[:, 10:16].set_axis([*ODD_NAMES, "twin", "twin"], axis=1)
    frame.to_csv(tmp_path / "t.csv", index=False)
    command = os.environ.get("CCC") or shutil.which("ccc", path=Path(sys.executable).parent)
    for ending in ("graphml", "csv"):
        subprocess.run([command, "pairs", "t.csv", "--fdr", "0.05", "-o", f"o.{ending}"], cwd=tmp_path, check=True)
    table = pd.read_csv(tmp_path / "o.csv", float_precision="round_trip")
    graph = networkx.read_graphml(tmp_path / "o.graphml")
    assert set(graph) == {*ODD_NAMES, "twin", "twin #2"}
    assert table.iloc[0, 2:].to_dict() in [columns for *_, columns in graph.edges(data=True)]
    other = igraph.Graph.Read_GraphML(str(tmp_path / "o.graphml"))
    assert (sorted(other.vs["name"]), other.es["q"]) == (sorted(frame.columns), table["q"].tolist())


def test_the_walk_through_for_cells_prints_what_it_shows(tmp_path, monkeypatch, capsys):
    root = Path(__file__).parents[3]
    shutil.copy(root / "examples/simulate_cells.py", tmp_path)
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("PATH", f"{Path(sys.executable).parent}{os.pathsep}{os.environ['PATH']}")
    blocks, names, printed = re.findall(r"```(\w+)\n(.*?)```", (root / "docs/cells.md").read_text(), re.S), {}, ""
    for language, text in blocks:
        if language == "sh":
            printed = subprocess.run(["bash", "-ec", text], check=True, stdout=subprocess.PIPE, text=True).stdout
        elif language == "python":
            exec(text, names)
            printed = capsys.readouterr().out
        else:
            assert printed == text
    assert len(blocks) > 8
    assert "adjusted for 'celltype'" in Page(tmp_path / "report.html").text
