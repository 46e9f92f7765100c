// Three-input logic for instruction sets that lack it.

CCC_SIMD_INLINE Vector parity(Vector a, Vector b, Vector c) { return a ^ b ^ c; }
CCC_SIMD_INLINE Vector majority(Vector a, Vector b, Vector c) { return (a & b) | ((a ^ b) & c); }
CCC_SIMD_INLINE Vector blend(Vector mask, Vector set, Vector clear) { return clear ^ ((set ^ clear) & mask); }
