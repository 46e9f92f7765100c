import tracemalloc
from decimal import Decimal

import numpy as np
import pandas as pd
import pytest

from ccc_kokkos import adjusted_rand_index, ccc

X = np.arange(100)
Y = np.abs(2 * X - 99)
ANSWER = 0.5925925925925926


@pytest.mark.parametrize("dtype", [*"bBhHiIlLefdg", ">f8", ">i4", ">f2"])
def test_every_numeric_dtype(dtype):
    assert ccc(X.astype(dtype), Y.astype(dtype)) == ANSWER
    assert ccc(np.stack([X, Y]).astype(dtype)) == ANSWER


def test_lists_strides_and_read_only_arrays():
    frozen = np.stack([X, Y]) * 1.0
    frozen.flags.writeable = False
    packed = np.rec.fromarrays([X.astype("i1"), X * 1.0])["f1"]
    for table in (
        frozen,
        frozen[:, ::-1],
        np.asfortranarray(frozen),
        np.repeat(frozen, 3, axis=1)[:, ::3],
        frozen.tolist(),
    ):
        assert ccc(table) == ANSWER
    assert ccc(packed, tuple(Y)) == ccc(range(100), list(Y)) == ANSWER
    assert ccc(np.broadcast_to(X, (3, 100))).tolist() == [1, 1, 1]


def test_contiguous_input_is_not_copied():
    values = np.random.default_rng(0).random((20, 50_000))
    for table in (values, values.astype(np.float32), pd.DataFrame(values.T)):
        tracemalloc.start()
        ccc(table)
        peak = tracemalloc.get_traced_memory()[1]
        tracemalloc.stop()
        assert peak < values.nbytes / 20


def test_wide_integers_keep_their_order():
    huge = 2**60 + X
    assert ccc(huge, X) == 1
    assert ccc(pd.DataFrame({"huge": huge, "small": X * 0.5})) == 1
    assert ccc(pd.Series(huge, dtype="Int64").mask(X == 3), X) == 1
    assert ccc([*huge[:-1].tolist(), None], X) == ccc([*X[:-1], pd.NA], X) == 1


@pytest.mark.parametrize(
    "numbers",
    [
        [*range(2**60, 2**60 + 99), np.nan],
        [-1, *range(2**63, 2**63 + 99)],
        [0.5, *(2**60 + X[1:])],
        [*range(2**80, 2**80 + 99), None],
        [1 + Decimal(i) / 10**20 for i in range(100)],
    ],
)
def test_a_list_is_never_rounded_through_floats(numbers):
    assert ccc(numbers, X) == ccc([numbers, X]) == 1


def test_each_row_of_a_list_keeps_its_kind_and_mask():
    masked = np.ma.array(X, mask=X % 3 == 0)
    assert ccc([masked, Y]) == ccc(list(masked), Y) == ccc(X[X % 3 != 0], Y[X % 3 != 0]) != ANSWER
    words = (X // 25).astype(str)
    assert ccc([words, X]) == ccc([pd.Categorical(X // 25), X]) == ccc(words, X) == 1


@pytest.mark.parametrize("dtype", [object, "category"])
def test_objects_with_a_partial_order_are_categories(dtype):
    sets = pd.Series([frozenset({i % 3}) for i in X], dtype=dtype)
    assert ccc(sets, (X % 3).astype(str)) == adjusted_rand_index(sets, X % 3) == 1


def test_numbers_as_objects_are_categories_as_in_the_reference_but_with_a_warning():
    with pytest.warns(UserWarning, match="read as categories"):
        assert ccc(X.astype(object), X) == 0
    assert ccc(pd.Series(map(Decimal, range(100))), X) == 1


def test_every_spelling_of_missing():
    gap = X % 7 == 0
    expected = ccc(X[~gap], Y[~gap], pvalue_n_perms=50)
    spellings = [
        np.where(gap, np.nan, X),
        np.ma.array(X, mask=gap),
        [None if g else x for x, g in zip(X, gap, strict=True)],
    ]
    for x in spellings + [pd.Series(X, dtype=dtype).mask(gap) for dtype in ("Int64", "UInt8", "Float32")]:
        assert ccc(x, Y, pvalue_n_perms=50) == expected
        with pytest.raises(ValueError, match="x: the feature '0' is missing for the object '0'"):
            ccc(x, Y, missing="error")


@pytest.mark.parametrize("dtype", [object, "string", "category", "boolean"])
def test_categorical_columns_with_gaps(dtype):
    flags, gap = X % 30 < 12, X % 9 == 0
    column = pd.Series(flags if dtype == "boolean" else flags.astype(str), dtype=dtype).mask(gap)
    expected = ccc(flags[~gap], Y[~gap])
    assert ccc(column, Y) == ccc(pd.DataFrame({"a": column, "b": Y})) == expected
    assert ccc([np.nan if g else str(f) for f, g in zip(flags, gap, strict=True)], Y) == expected


def test_any_number_of_categories():
    labels = np.arange(80_000) // 2
    assert ccc(labels.astype(str), labels.astype(str)[::-1]) == 1


def test_the_seed_decides_the_p_value():
    x, y = np.random.default_rng(1).random((2, 100))
    p_values = [ccc(x, y, pvalue_n_perms=999, seed=seed)[1] for seed in (1, 1, 2)]
    assert p_values[0] == p_values[1] != p_values[2]


@pytest.mark.parametrize(
    ("call", "error", "phrase"),
    [
        (lambda: ccc(None), TypeError, "NoneType"),
        (lambda: ccc("text", "more"), TypeError, "str"),
        (lambda: ccc(X * 1j, Y), TypeError, "complex"),
        (lambda: ccc(np.zeros((2, 3, 4))), ValueError, "Wrong combination"),
        (lambda: ccc([[[1, 2, 3]]]), ValueError, "Wrong combination"),
        (lambda: ccc([X, Y[1:]]), ValueError, "same size, not 99 and 100"),
        (lambda: ccc(pd.Series([{i} for i in X]), X), TypeError, "unhashable"),
        (lambda: ccc([], []), ValueError, "too few objects"),
        (lambda: ccc(X, Y, 1), ValueError, "k must be from 2"),
        (lambda: ccc(X, Y, [2.5]), TypeError, "k must be an integer"),
        (lambda: ccc(X, Y, []), ValueError, "k list is empty"),
        (lambda: ccc(X, Y, pvalue_n_perms=-1), ValueError, "permutations takes a whole number from 1"),
        (lambda: ccc(X, Y, seed=-1), ValueError, "seed"),
        (lambda: ccc(X, Y, missing="drop"), ValueError, "'pairwise' or 'error'"),
        (lambda: adjusted_rand_index([1, 2], [1]), ValueError, "same size"),
        (lambda: adjusted_rand_index([1, np.nan], [1, 2]), ValueError, "missing label at object 1"),
    ],
)
def test_bad_input_names_its_cause(call, error, phrase):
    with pytest.raises(error, match=phrase):
        call()
