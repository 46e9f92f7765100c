// Operations that are written alike for every instruction set. Included once for each.

/// Also stands in for empty braces, which crash nvcc's front end on vector types.
CCC_SIMD_INLINE Vector broadcast(std::uint32_t word) {
  const Vector zero = {0};
  return zero + word;
}

typedef std::uint8_t Bytes __attribute__((vector_size(lanes)));    // NOLINT(modernize-use-using)
typedef std::uint16_t Halves __attribute__((vector_size(lanes)));  // NOLINT(modernize-use-using)

struct __attribute__((may_alias)) VectorPair {
  Vector low, high;
};

/// Alternates the elements of a and b: `low` from the first eight bytes of each sixteen, and `high` from the others.
/// Compilers make one instruction of each.
template <class Elements, int... I>
CCC_SIMD_INLINE VectorPair interleave(Elements a, Elements b, std::integer_sequence<int, I...>) {
  constexpr int block = 16 / sizeof(a[0]);
  const Elements low = {(I % 2 == 0 ? a : b)[I / block * block + I % block / 2]...};
  const Elements high = {(I % 2 == 0 ? a : b)[I / block * block + (block + I % block) / 2]...};
  return {(Vector)low, (Vector)high};
}

CCC_SIMD_INLINE VectorPair interleave_halves(Vector a, Vector b) {
  return interleave((Halves)a, (Halves)b, std::make_integer_sequence<int, lanes / 2>{});
}

CCC_SIMD_INLINE VectorPair widen_halves(Vector halves) { return interleave_halves(halves, broadcast(0)); }

CCC_SIMD_INLINE VectorPair widen_bytes(Vector bytes) {
  return interleave((Bytes)bytes, (Bytes)broadcast(0), std::make_integer_sequence<int, lanes>{});
}
