"""The same jobs through the command, Python and R. CCC names the command, and both packages must be installed."""

import io
import os
import subprocess
from pathlib import Path

import numpy as np
import pandas as pd
import pytest

import ccc_kokkos

DATA = Path(__file__).parents[1] / "examples/data"
GENES, SAMPLES = DATA / "all_top400.tsv", DATA / "all_samples.tsv"
JOBS = [
    {"most_variable": 30, "correlations": ["p", "pearson"]},
    {"fdr": 0.01, "top": 500, "max_spearman": 0.5, "k": [2, 5]},
    {"neighbors": 2, "ranks": True, "sort": "ccc", "objects": ["0*", "LAL5"], "memory": "50M"},
    {"against_features": ["1325_at", "37280_at"], "skip_self": True, "min": 0.1, "min_nonzero": "10%"},
    {"only_features": ["1325_at", "41214_at"], "against_annotations": ["sex", "age"], "permutations": 99, "seed": 3},
    {"most_variable": 20, "by": ["sex", "age"], "bins": 2, "where": {"remission": "CR"}, "combine": "min"},
    {"most_variable": 20, "by_total": True, "bins": 3, "fdr": 0.1, "seed": 1, "max_permutations": 2000},
    {"by": ["sex", "age"], "by_total": True, "fdr": 0.001, "max_pearson": 0.6},
    {"most_variable": 40, "by": ["sex", "age"], "combine": "range", "units": "BT", "fdr": 1, "top": 20, "seed": 2},
    {"against": True, "fdr": 0.05, "min_objects": 60},
    {"against_features": ["1325_at", "37280_at"], "namesakes": True},
    {"test": "shapes", "shape": ["y dips", "falling"], "top": 50},
    {"against_annotations": ["mol.biol"], "each_class": True, "fdr": 0.01},
]


def needs_annotations(job):
    return not job.keys().isdisjoint({"by", "where", "against_annotations"})


def table_printed_by(*command):
    printed = subprocess.run(command, check=True, stdout=subprocess.PIPE, text=True).stdout
    return pd.read_csv(io.StringIO(printed), sep="\t", float_precision="round_trip")


def as_flag(name, value):
    flag = "--" + name.replace("_", "-").replace("correlations", "with")
    if value is True:
        return [flag, SAMPLES] if name == "against" else [flag]
    words = [f"{key}={item}" for key, item in value.items()] if isinstance(value, dict) else np.atleast_1d(value)
    return [flag, ",".join(map(str, words))]


def in_r(value):
    if isinstance(value, dict):
        return "list(" + ", ".join(f"{key} = {item!r}" for key, item in value.items()) + ")"
    return "TRUE" if value is True else f"c({repr(value).strip('[]')})"


def through_command(job):
    flags = [word for name, value in job.items() for word in as_flag(name, value)]
    return table_printed_by(
        os.environ["CCC"], "pairs", GENES, *flags, *["--annotations", SAMPLES] * needs_annotations(job)
    )


def through_python(job):
    samples = pd.read_csv(SAMPLES, sep="\t", dtype={"sample": str}).set_index("sample")
    genes = pd.read_csv(GENES, sep="\t", index_col=0, float_precision="round_trip").T
    return ccc_kokkos.pairs(genes, **job | {"against": samples if "against" in job else None}, annotations=samples)


def through_r(job):
    arguments = ", ".join(f"{name} = {'samples' if name == 'against' else in_r(value)}" for name, value in job.items())
    return table_printed_by(
        "Rscript",
        "-e",
        f"""genes <- read.delim('{GENES}', row.names = 1, check.names = FALSE)
        samples <- read.delim('{SAMPLES}', check.names = FALSE, colClasses = c(sample = 'character'))
        rownames(samples) <- samples$sample
        samples$sample <- NULL
        found <- ccckokkos::ccc_pairs(genes, features = 'rows', annotations = samples, {arguments})
        found[] <- lapply(found, function(own) if (is.double(own)) sprintf('%.17g', own) else own)
        write.table(found, sep = intToUtf8(9), quote = FALSE, row.names = FALSE)""",
    )


@pytest.mark.filterwarnings("ignore::UserWarning")
@pytest.mark.parametrize("job", JOBS, ids=" ".join)
def test_all_three_give_the_same_bits(job):
    expected = through_command(job)
    assert expected.ccc.notna().any()
    # A class keeps its spelling, and pandas has read the file's TRUE as True.
    for found in (through_python(job).replace({"shape": {"True$": "TRUE"}}, regex=True), through_r(job)):
        pd.testing.assert_frame_equal(found.astype(expected.dtypes), expected, check_exact=True)
