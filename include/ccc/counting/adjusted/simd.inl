// The loop of the walk, for an instruction set.

/// Adds up rows of 64 bytes, each 0 or 1, for some objects.
CCC_SIMD_FUNCTION void add_rows(const Feature& feature, std::int32_t index, std::int32_t last, const std::uint8_t* rows,
                                std::int32_t* sums) {
  constexpr std::int32_t most_in_a_byte = 255;
  constexpr int width = masks::tile_masks;
  while (index < last) {
    Vector words[width / lanes];  // no byte overflows, so they can be added as words
    for (Vector& own : words) own = broadcast(0);
    for (const std::int32_t end = std::min(index + most_in_a_byte, last); index < end; ++index) {
      const std::uint8_t* row = rows + std::size_t{feature.object_at(index)} * width;
      CCC_SIMD_UNROLL
      for (int i = 0; i < width / lanes; ++i) {
        Vector own;
        std::memcpy(&own, row + i * lanes, lanes);
        words[i] += own;
      }
    }
    std::uint8_t part[width];
    std::memcpy(part, words, width);
    for (int i = 0; i < width; ++i) sums[i] += part[i];
  }
}
