// Expands LZF, in which each run is some literal bytes or a copy of earlier ones.
#pragma once

#include <algorithm>
#include <span>

namespace cli {

/// Returns the bytes written, or 0 for damaged data.
inline std::size_t expand_lzf(std::span<const unsigned char> in, std::span<unsigned char> out) {
  std::size_t written = 0;
  for (std::size_t at = 0; at < in.size();) {
    const std::size_t control = in[at++];
    std::size_t length = control >> 5;
    if (length == 0) {
      if (at + control >= in.size() || written + control >= out.size()) return 0;
      std::copy_n(&in[at], control + 1, &out[written]);
      at += control + 1, written += control + 1;
      continue;
    }
    if (length == 7 && at < in.size()) length += in[at++];
    if (at == in.size()) return 0;
    const std::size_t back = ((control & 31) << 8) + in[at++] + 1;
    if (back > written || written + length + 2 > out.size()) return 0;
    for (const std::size_t end = written + length + 2; written < end; ++written) out[written] = out[written - back];
  }
  return written;
}

}  // namespace cli
