// The vector types, and the few operations in which instruction sets differ. Those are in assembly, which spares every
// user the compile time of <immintrin.h>.

inline constexpr int lanes = CCC_SIMD_BYTES;
inline constexpr int half_lanes = lanes / 2;
inline constexpr int word_lanes = lanes / 4;

// NOLINTBEGIN(modernize-use-using)
typedef std::uint32_t Vector __attribute__((vector_size(lanes), may_alias));
typedef std::uint8_t Bytes __attribute__((vector_size(lanes)));
typedef std::uint16_t Halves __attribute__((vector_size(lanes)));
typedef std::int32_t Integers __attribute__((vector_size(lanes)));
typedef float Floats __attribute__((vector_size(lanes), may_alias));
// NOLINTEND(modernize-use-using)

#if CCC_SIMD_BYTES == 64
template <int TruthTable>
CCC_SIMD_INLINE Vector logic(Vector a, Vector b, Vector c) {
  __asm__("vpternlogd %3, %2, %1, %0" : "+v"(a) : "v"(b), "v"(c), "n"(TruthTable));
  return a;
}

CCC_SIMD_INLINE Vector parity(Vector a, Vector b, Vector c) { return logic<0x96>(a, b, c); }
CCC_SIMD_INLINE Vector majority(Vector a, Vector b, Vector c) { return logic<0xe8>(a, b, c); }
CCC_SIMD_INLINE Vector blend(Vector mask, Vector set, Vector clear) { return logic<0xe4>(set, clear, mask); }
#else
CCC_SIMD_INLINE Vector parity(Vector a, Vector b, Vector c) { return a ^ b ^ c; }
CCC_SIMD_INLINE Vector majority(Vector a, Vector b, Vector c) { return (a & b) | ((a ^ b) & c); }
CCC_SIMD_INLINE Vector blend(Vector mask, Vector set, Vector clear) { return clear ^ ((set ^ clear) & mask); }
#endif

/// Adds the squares of both 16-bit halves of each word, which are below 2^15.
CCC_SIMD_INLINE Vector add_squared_halves(Vector sum, Vector halves) {
#if CCC_SIMD_BYTES == 64
  __asm__("vpdpwssd %1, %1, %0" : "+v"(sum) : "v"(halves));
#elif CCC_SIMD_BYTES == 32 || defined(__AVX__)
  Vector squares;
  __asm__("vpmaddwd %2, %2, %1\n\tvpaddd %1, %0, %0" : "+x"(sum), "=&x"(squares) : "x"(halves));
#elif defined(CCC_HAS_X86_SIMD)
  __asm__("pmaddwd %1, %1\n\tpaddd %1, %0" : "+x"(sum), "+x"(halves));
#else
  sum += (halves & 0xffffU) * (halves & 0xffffU) + (halves >> 16) * (halves >> 16);
#endif
  return sum;
}

CCC_SIMD_INLINE Floats to_floats(Vector integers) { return __builtin_convertvector((Integers)integers, Floats); }

/// Also stands in for empty braces, which crash nvcc's front end on vector types.
CCC_SIMD_INLINE Vector broadcast(std::uint32_t word) {
  const Vector zero = {0};
  return zero + word;
}

struct __attribute__((may_alias)) VectorPair {
  Vector low, high;
};

/// Swaps the bits of b under the mask with those of a that lie `Shift` places higher.
template <int Shift>
CCC_SIMD_INLINE VectorPair trade_bits(Vector a, Vector b, std::uint32_t mask) {
  if constexpr (lanes == 64) {
    return {blend(broadcast(mask), a, b << Shift), blend(broadcast(mask), a >> Shift, b)};
  } else {
    const Vector differing = ((a >> Shift) ^ b) & mask;
    return {a ^ (differing << Shift), b ^ differing};
  }
}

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

/// Where a vector of halves has the lane that widening puts at this place of its two vectors.
constexpr int half_of_lane(int lane) { return lane % word_lanes / 4 * 8 + lane / word_lanes * 4 + lane % 4; }

CCC_SIMD_INLINE bool is_any(Vector mask) {
  std::uint64_t words[lanes / 8];
  std::memcpy(words, &mask, sizeof mask);
  std::uint64_t any = 0;
  for (const std::uint64_t word : words) any |= word;
  return any != 0;
}
