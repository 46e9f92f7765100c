// Labelled, uninitialised arrays. All share one View type for each space, which keeps builds short.
#pragma once

#include <ccc/runtime/host_memory.hpp>
#include <ccc/runtime/kokkos.hpp>
#include <ccc/types/errors.hpp>

#include <algorithm>
#include <cstring>
#include <memory>
#include <string>
#include <utility>
#include <vector>

namespace ccc::detail {

template <class Memory>
using Bytes = Kokkos::View<char*, Kokkos::LayoutRight, Memory>;

/// The part of a buffer that does not depend on its elements.
template <class Memory>
class Allocation {
 public:
  CCC_OUT_OF_LINE Allocation(const char* label, std::size_t bytes) {
    if (bytes == 0) return;
    try {
      view_ = std::make_shared<const Bytes<Memory>>(Kokkos::view_alloc(Kokkos::WithoutInitializing, std::string(label)),
                                                    bytes);
    } catch (const std::runtime_error&) {
      throw OutOfMemory(bytes);
    }
    if constexpr (std::is_same_v<Memory, Kokkos::HostSpace>) prefer_huge_pages(view_->data(), bytes);
    data_ = view_->data();
    size_ = bytes;
  }
  Allocation() = default;
  CCC_OUT_OF_LINE Allocation(const Allocation&) = default;
  CCC_OUT_OF_LINE Allocation& operator=(const Allocation&) = default;
  CCC_OUT_OF_LINE ~Allocation() = default;

  [[nodiscard]] char* data() const { return data_; }
  [[nodiscard]] std::size_t size() const { return size_; }

  [[nodiscard]] CCC_OUT_OF_LINE Bytes<Memory> part(std::size_t first, std::size_t last) const {
    return view_ ? Bytes<Memory>(*view_, std::pair(first, last)) : Bytes<Memory>();
  }

 private:
  std::shared_ptr<const Bytes<Memory>> view_;
  char* data_ = nullptr;
  std::size_t size_ = 0;
};

template <class T, class Memory>
class Buffer {
 public:
  Buffer() = default;
  Buffer(const char* label, std::int64_t size) : bytes_(label, std::max<std::int64_t>(size, 0) * sizeof(T)) {}

  [[nodiscard]] T* data() const { return reinterpret_cast<T*>(bytes_.data()); }
  [[nodiscard]] std::size_t size_bytes() const { return bytes_.size(); }
  [[nodiscard]] std::int64_t size() const { return static_cast<std::int64_t>(size_bytes() / sizeof(T)); }

  [[nodiscard]] Bytes<Memory> bytes(std::int64_t first, std::int64_t count) const {
    return bytes_.part(first * sizeof(T), (first + count) * sizeof(T));
  }

  /// Makes room for `size` elements. The contents are lost if it grows.
  void reserve(const char* label, std::int64_t size) {
    if (size <= this->size()) return;
    *this = {};  // first, so that the two never count against a budget together
    *this = Buffer(label, size);
  }

 private:
  Allocation<Memory> bytes_;
};

/// Enqueues a copy on `exec`.
template <class Exec, class To, class From>
CCC_OUT_OF_LINE void copy_bytes(const Exec& exec, const Bytes<To>& to, const Bytes<From>& from) {
  if (to.extent(0) == 0) return;
  if constexpr (on_host<Exec>) {
    exec.fence();
    std::memcpy(to.data(), from.data(), to.extent(0));
  } else {
    Kokkos::deep_copy(exec, to, from);
  }
}

template <class T>
Bytes<Kokkos::HostSpace> host_bytes(const T* data, std::int64_t count) {
  return Bytes<Kokkos::HostSpace>(reinterpret_cast<char*>(const_cast<T*>(data)), count * sizeof(T));
}

template <class Exec, class T, class Memory>
void upload_into(const Exec& exec, const Buffer<T, Memory>& buffer, const T* values, std::int64_t count) {
  copy_bytes(exec, buffer.bytes(0, count), host_bytes(values, count));
  exec.fence();
}

template <class Exec, class T>
Buffer<T, typename Exec::memory_space> upload(const Exec& exec, const char* label, const std::vector<T>& values) {
  Buffer<T, typename Exec::memory_space> buffer(label, std::ssize(values));
  upload_into(exec, buffer, values.data(), std::ssize(values));
  return buffer;
}

/// Into memory without a label. Tools name a copy by its ends, so on a device it comes from a buffer with one.
template <class Exec, class T>
void upload_to(const Exec& exec, const char* label, char* to, const std::vector<T>& values) {
  auto from = host_bytes(values.data(), std::ssize(values));
  if constexpr (!on_host<Exec>) {
    from = Allocation<Kokkos::HostSpace>(label, from.size()).part(0, from.size());
    std::copy_n(reinterpret_cast<const char*>(values.data()), from.size(), from.data());
  }
  copy_bytes(exec, Bytes<typename Exec::memory_space>(to, from.size()), from);
  exec.fence();
}

template <class Exec, class T, class Memory>
std::vector<T> download(const Exec& exec, const Buffer<T, Memory>& buffer, std::int64_t first, std::int64_t count) {
  std::vector<T> values(count);
  copy_bytes(exec, host_bytes(values.data(), count), buffer.bytes(first, count));
  exec.fence();
  return values;
}

template <class Exec, class T, class Memory>
std::vector<T> download(const Exec& exec, const Buffer<T, Memory>& buffer) {
  return download(exec, buffer, 0, buffer.size());
}

/// Owns the arrays that a view for kernels points to.
template <class Memory>
class Holdings {
 public:
  template <class T>
  T* add(const char* label, std::int64_t size) {
    return reinterpret_cast<T*>(held_.emplace_back(label, size * sizeof(T)).data());
  }

  template <class Exec, class T>
  T* add(const Exec& exec, const char* label, const std::vector<T>& values) {
    T* own = add<T>(label, std::ssize(values));
    copy_bytes(exec, held_.back().part(0, held_.back().size()), host_bytes(values.data(), std::ssize(values)));
    exec.fence();
    return own;
  }

  [[nodiscard]] std::size_t bytes() const {
    std::size_t total = 0;
    for (const Allocation<Memory>& own : held_) total += own.size();
    return total;
  }

 private:
  std::vector<Allocation<Memory>> held_;
};

/// Scratch that grows on demand. Its contents do not last from one use to the next.
template <class Exec>
class Workspace {
 public:
  char* operator()(const Exec& exec, std::int64_t bytes) {
    if (bytes > held_.size()) {
      exec.fence();
      held_.reserve("ccc::workspace", bytes);
    }
    return held_.data();
  }

 private:
  Buffer<char, typename Exec::memory_space> held_;
};

/// The size of a list that kernels add to.
template <class Exec>
class Counter {
 public:
  explicit Counter(const Exec& exec) : exec_(exec), count_("ccc::counter", 1) {}

  /// Sets it to 0, for the next kernel.
  [[nodiscard]] std::uint64_t* cleared() const {
    const std::uint64_t zero = 0;
    upload_into(exec_, count_, &zero, 1);
    return count_.data();
  }

  [[nodiscard]] std::int64_t read() const { return static_cast<std::int64_t>(download(exec_, count_)[0]); }

 private:
  Exec exec_;
  Buffer<std::uint64_t, typename Exec::memory_space> count_;
};

/// The buffer itself if it is on the host, else a copy there.
template <class Exec, class T, class Memory>
Buffer<T, Kokkos::HostSpace> mirror(const Exec& exec, const Buffer<T, Memory>& buffer) {
  if constexpr (std::is_same_v<Memory, Kokkos::HostSpace>) {
    return buffer;
  } else {
    Buffer<T, Kokkos::HostSpace> copy("ccc::mirror", buffer.size());
    copy_bytes(exec, copy.bytes(0, copy.size()), buffer.bytes(0, copy.size()));
    exec.fence();
    return copy;
  }
}

/// Waits for `exec` when a scope ends, so that an exception never frees memory under a running kernel.
template <class Exec>
class FenceOnExit {
 public:
  explicit FenceOnExit(const Exec& exec) : exec_(exec) {}
  FenceOnExit(const FenceOnExit&) = delete;
  FenceOnExit& operator=(const FenceOnExit&) = delete;
  ~FenceOnExit() { exec_.fence(); }

 private:
  Exec exec_;
};

}  // namespace ccc::detail
