"""These need a CUDA build, and CuPy or PyTorch."""

import numpy as np
import pytest

from ccc_kokkos import ccc, info, pairs

pytestmark = pytest.mark.skipif(info()["back_end"] != "Cuda", reason="this is no CUDA build")


class DeviceOnly:
    """Offers nothing by which its values could reach the host."""

    def __init__(self, array):
        self.array, self.ndim, self.shape = array, array.ndim, array.shape

    def __dlpack__(self, **options):
        return self.array.__dlpack__(**options)

    def __dlpack_device__(self):
        return self.array.__dlpack_device__()


@pytest.mark.parametrize("library", ["cupy", "torch"])
@pytest.mark.parametrize("dtype", ["float32", "float64", "int32", "int64"])
def test_gpu_arrays_give_what_host_arrays_give(library, dtype):
    module = pytest.importorskip(library)
    values = (9 * np.random.default_rng(0).random((30, 200))).astype(dtype)
    given = module.asarray(values) if library == "cupy" else module.asarray(values, device="cuda")
    np.testing.assert_array_equal(ccc(DeviceOnly(given)), ccc(values))
    np.testing.assert_array_equal(ccc(given.T[:50:2]), ccc(values.T[:50:2]))
    assert ccc(given[0], given[1]) == ccc(values[0], values[1])
    options = {"top": 9, "max_pearson": 0.1, "by": np.arange(200) % 2}
    assert pairs(given, **options).equals(pairs(values, **options))
