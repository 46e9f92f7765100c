// Handles keep their storage private.
#pragma once

#include <utility>

namespace ccc::detail {

/// The library's way into its public handles.
struct Access {
  template <class Handle, class... Arguments>
  static Handle make(Arguments&&... arguments) {
    return Handle(std::forward<Arguments>(arguments)...);
  }

  template <class Handle>
  static const auto& set(const Handle& handle) {
    return handle.set_;
  }
};

}  // namespace ccc::detail
