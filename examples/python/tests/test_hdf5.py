"""The command on files that anndata and h5py write."""

import io
import os
import resource
import shutil
import subprocess
import sys
from pathlib import Path

import anndata
import h5py
import numpy as np
import pandas as pd
import pytest
from scipy import sparse

from ccc_kokkos import pairs

pytestmark = pytest.mark.filterwarnings("ignore::UserWarning")
COMMAND = os.environ.get("CCC") or shutil.which("ccc", path=Path(sys.executable).parent)


def run(*arguments, before=()):
    def cap():
        resource.setrlimit(resource.RLIMIT_AS, (4 << 30, 4 << 30))

    return subprocess.run(
        [*before, COMMAND, "pairs", *arguments, "--threads", "1"],
        capture_output=True,
        text=True,
        errors="replace",
        timeout=60,
        preexec_fn=cap,
    )


def check_same(arguments, expected):
    done = run(*arguments)
    assert done.returncode == 0, done.stderr
    found = pd.read_csv(io.StringIO(done.stdout), sep="\t", float_precision="round_trip")
    assert found["ccc"].notna().any()
    pd.testing.assert_frame_equal(found.astype(expected.dtypes), expected, check_exact=True)


def refusal(*arguments):
    done = run(*arguments)
    assert (done.returncode, done.stdout) == (1, ""), done.stderr
    return done.stderr


def made_cells(cells=90, genes=7):
    random = np.random.default_rng(1)
    obs = pd.DataFrame(
        {
            "type": pd.Categorical(random.choice(["B", "T é", None], cells, p=[0.45, 0.45, 0.1])),
            "age": pd.array(random.choice([*range(20, 80), None], cells), dtype="Int64"),
            "is_ill": pd.array(random.choice([True, False, None], cells), dtype="boolean"),
            "site": pd.array(random.choice(["u", "v", None], cells), dtype="string"),
            "plate": pd.Categorical(random.choice([3, 10], cells)),
            "is_good": random.random(cells) < 0.8,
        },
        [f"cell{i}" for i in range(cells)],
    )
    var = pd.DataFrame({"symbol": [f"G{i}" for i in range(genes)]}, [f"E{i}" for i in range(genes)])
    return anndata.AnnData(random.poisson(1.0, (cells, genes)).astype(np.float32), obs, var)


def written(cells, folder, **options):
    with anndata.settings.override(allow_write_nullable_strings=True):
        cells.copy().write_h5ad(path := folder / "cells.h5ad", **options)
    return path


@pytest.mark.parametrize("compression", [None, "gzip", "lzf"])
@pytest.mark.parametrize(
    ("kind", "dtype"),
    [
        (np.asarray, "f4"),
        (np.asarray, "i8"),
        (sparse.csr_matrix, "f4"),
        (sparse.csr_matrix, "i4"),
        (sparse.csc_matrix, "f8"),
        (sparse.csc_matrix, "?"),
    ],
)
def test_any_matrix_whole_and_filtered(tmp_path, kind, dtype, compression):
    cells = made_cells()
    cells.X = kind(cells.X.astype(dtype))
    path = written(cells, tmp_path, compression=compression)
    check_same([path, "--with", "pearson"], pairs(cells, correlations="pearson"))
    check_same([path, "--where", "type=T é"], pairs(cells, where={"type": "T é"}))


@pytest.mark.parametrize("kind", [np.asarray, sparse.csr_matrix, sparse.csc_matrix])
def test_a_part_is_read_in_pieces_within_a_budget_that_the_whole_exceeds(tmp_path, kind):
    cells = made_cells(40_000, 200)
    cells.obs["is_few"] = np.arange(40_000) % 50 == 7
    cells.X = kind(cells.X)
    path = written(cells, tmp_path)
    options = ["--memory", "25M", "--top", "20"]
    check_same([path, *options, "--where", "is_few=true"], pairs(cells, top=20, where={"is_few": True}))
    assert "Raise --memory" in refusal(path, *options)


def test_obs_var_and_layers(tmp_path):
    cells = made_cells()
    cells.layers["other"] = sparse.csr_matrix(cells.X[::-1])
    cells.raw = made_cells(genes=9)
    cells.obs_names = ["twin", "twin", *cells.obs_names[2:]]
    path = written(cells, tmp_path)
    check_same([path, "--by", "type,age,is_ill,site"], pairs(cells, by=["type", "age", "is_ill", "site"]))
    check_same(
        [path, "--where", "plate=10", "--where", "is_good=true"], pairs(cells, where={"plate": 10, "is_good": True})
    )
    check_same([path, "--against-annotations", "type,age"], pairs(cells, ["type", "age"]))
    check_same([path, "--layer", "other", "--ids", "symbol"], pairs(cells, layer="other", label="symbol"))
    check_same([path, "--layer", "raw", "--only-features", "G1,G8"], pairs(cells.raw, only_features=["E1", "E8"]))
    assert "'other', 'raw'" in refusal(path, "--layer", "counts")
    assert "'type', 'age'" in refusal(path, "--by", "tissue")
    assert "'symbol'" in refusal(path, "--ids", "name")


def test_scaled_values_give_way_to_their_counts(tmp_path):
    cells = made_cells(genes=120)
    cells.layers["counts"], cells.X = sparse.csr_matrix(cells.X * (cells.X > 1)), cells.X - 1
    check_same([written(cells, tmp_path), "--top", "5"], pairs(cells, top=5, layer="counts"))


@pytest.mark.parametrize("version", [2, 3])
def test_the_h5_of_10x_genomics(tmp_path, version):
    cells = made_cells()
    by_cell = sparse.csr_matrix(cells.X.astype(np.int32))
    with h5py.File(path := tmp_path / "matrix.h5", "w") as file:
        group = file.create_group("matrix" if version == 3 else "GRCh38")
        names = ("features/id", "features/name") if version == 3 else ("genes", "gene_names")
        texts = {"barcodes": cells.obs_names, names[0]: cells.var_names, names[1]: cells.var["symbol"]}
        if version == 3:
            texts["features/feature_type"] = ["Antibody Capture", *["Gene Expression"] * 6]
        for name, values in texts.items():
            group[name] = np.array(list(values), dtype="S")
        for name in ("data", "indices", "indptr"):
            group.create_dataset(name, data=getattr(by_cell, name), compression="gzip", shuffle=True)
        group["shape"] = [7, 90]
    check_same([path, "--ids", "symbol"], pairs(cells[:, version - 2 :], label="symbol"))
    assert "has no layer 'counts'" in refusal(path, "--layer", "counts")


@pytest.mark.parametrize("chunks", [(7, 3), (90, 1), (1, 7), (64, 2)])
def test_a_part_is_read_from_any_chunks(tmp_path, chunks):
    cells = made_cells()
    cells.var["feature_types"] = ["Gene Expression", "Antibody Capture"] * 3 + ["Gene Expression"]
    with h5py.File(path := written(cells, tmp_path), "r+") as file:
        file.create_dataset("X", data=file.pop("X")[:], chunks=chunks, compression="gzip")
    check_same([path, "--where", "type=B"], pairs(cells, where={"type": "B"}))


def test_sound_files_of_other_writers_are_read_or_get_their_true_cause(tmp_path):
    cells = made_cells()
    cells.X = sparse.csr_matrix(cells.X)
    cells.var = cells.var[[]]
    with h5py.File(path := written(cells, tmp_path), "r+") as file:
        file.pop("raw", None)
        file["raw"] = h5py.Empty("f")
        file["var"].attrs.create("column-order", np.array([], object), dtype=h5py.string_dtype())
        file["layers/a/b"] = cells.X.toarray()[::-1]
        file["X"].attrs.clear()
        file["X"].attrs.update(h5sparse_format="csr", h5sparse_shape=cells.shape)
        layout = h5py.VirtualLayout(cells.shape, "f4")
        layout[:] = h5py.VirtualSource("elsewhere.h5", "X", cells.shape)
        file.create_virtual_dataset("layers/far", layout)
        file.create_group("observation")
    check_same([path], pairs(cells))
    check_same([path, "--layer", "a/b"], pairs(cells))
    assert "virtual" in refusal(path, "--layer", "far")
    later = bytearray(path.read_bytes())
    later[8] = 9  # the version of the superblock
    (tmp_path / "later.h5ad").write_bytes(later)
    assert "a later HDF5" in refusal(tmp_path / "later.h5ad")
    with h5py.File(path, "w") as file:
        file.create_group("observation/matrix")
    assert "biom convert" in refusal(path)


def test_numbers_match_as_they_print(tmp_path):
    cells = made_cells()
    doses = np.float32([0.1, 1, 2.5])[np.arange(90) % 3]
    cells.obs = cells.obs.assign(dose=doses, level=pd.Categorical(doses), donor=2**60 + np.arange(90) % 3)
    path, expected = written(cells, tmp_path), pairs(cells[::3])
    for name, value in (("dose", 0.1), ("level", 0.1), ("donor", 2**60)):
        check_same([path, "--where", f"{name}={value}"], expected)
        pd.testing.assert_frame_equal(pairs(cells, where={name: value}), expected)
    check_same([path, "--where", "level=1.0"], pairs(cells[1::3]))
    check_same([path, "--by", "donor"], pairs(cells, by=cells.obs["donor"].to_numpy()))
    check_same([path, "--by", "donor"], pairs(cells, by=np.arange(90) % 3))


def test_covariates_by_name_and_variable_counts(tmp_path):
    cells = made_cells(400, 60)
    random = np.random.default_rng(2)
    cells.obsm["X_pca"] = random.normal(size=(400, 4))
    means = np.geomspace(50, 1, 60) * random.lognormal(0, 0.4, (400, 1))
    means[:, 40:45] *= random.lognormal(0, 1, (400, 5))
    cells.X = random.poisson(means).astype(np.float32)
    path, expected = written(cells, tmp_path), pairs(cells, by=cells.obsm["X_pca"][:, :2], top=9)
    check_same([path, "--by", "X_pca:2", "--top", "9"], expected)
    pd.testing.assert_frame_equal(pairs(cells, by="X_pca:2", top=9), expected)
    check_same([path, "--by", "G0", "--top", "9"], pairs(cells, by="E0", top=9))
    chosen = pairs(cells, most_variable=5)
    assert {*chosen["x"], *chosen["y"]} == {f"E{i}" for i in range(40, 45)}


def test_damage_gets_a_refusal(tmp_path):
    cells = made_cells()
    cells.X = sparse.csr_matrix(cells.X)
    sound = written(cells, tmp_path).read_bytes()
    path = tmp_path / "damaged.h5ad"
    for name, change, phrase in [
        ("X/indices", lambda own: np.r_[7, own[1:]], "has the index 7"),
        ("X/indptr", lambda own: own[::-1], "does not rise"),
        ("obs/_index", lambda own: np.arange(5), "shape"),
        ("obs/type/codes", lambda own: own + 2, "a code without a category"),
        ("X/data", None, "which the file does not hold"),
        ("var/_index", None, "which the file does not hold"),
    ]:
        path.write_bytes(sound)
        with h5py.File(path, "r+") as file:
            own = file.pop(name)[:]
            file.create_dataset(
                name, **({"data": change(own)} if change else {"shape": (10**12,), "dtype": "f4", "chunks": (9,)})
            )
        assert phrase in refusal(path, "--by", "is_good", "--where", "type=B", "--where", "type=T é")
    random = np.random.default_rng(1)
    for size in random.integers(4, len(sound), 10):
        path.write_bytes(sound[:size])
        assert "cut short" in refusal(path)


def test_a_few_changed_bytes_get_an_answer_or_a_refusal_within_the_budget(tmp_path):
    cells = made_cells()
    cells.X = sparse.csr_matrix(cells.X)
    sound = np.frombuffer(written(cells, tmp_path, compression="gzip").read_bytes(), np.uint8)
    near_data = np.flatnonzero(np.convolve(sound != 0, np.ones(9), "same"))[8:]  # most of the file is padding
    random, path, peak = np.random.default_rng(1), tmp_path / "damaged.h5ad", tmp_path / "peak"
    statuses = []
    for _ in range(int(os.environ.get("CCC_DAMAGED_FILES", "150"))):
        changed = sound.copy()
        changed[random.choice(near_data, 3)] = random.integers(256, size=3)
        path.write_bytes(changed.tobytes())
        done = run(path, "--by", "type,age", "--memory", "50M", before=["time", "-qf%M", "-o", peak])
        assert done.returncode == 0 or (done.returncode == 1 and "ccc: error" in done.stderr), done.stderr
        assert int(peak.read_text()) < 100_000  # in kB, with the program itself
        statuses.append(done.returncode)
    assert set(statuses) == {0, 1}
