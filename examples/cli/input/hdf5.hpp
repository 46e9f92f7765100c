// The little of the HDF5 library that the readers need. Every fault is a DataError that names the file and the part.
#pragma once

#include "messages.hpp"

#include <hdf5.h>
#include <engine/table.hpp>

#include <array>
#include <limits>
#include <optional>

namespace cli::hdf5 {

template <class T>
hid_t native_type() {
  if constexpr (std::is_floating_point_v<T>) return sizeof(T) == 4 ? H5T_NATIVE_FLOAT : H5T_NATIVE_DOUBLE;
  return sizeof(T) == 4 ? H5T_NATIVE_INT32 : H5T_NATIVE_INT64;
}

using Extents = std::array<std::int64_t, 2>;

/// A file, a group or a dataset.
class Node {
 public:
  /// No dataset may take more than `memory`.
  Node(const std::string& path, std::size_t memory);

  [[nodiscard]] bool has(const std::string& name) const;
  Node operator[](const std::string& name) const;
  [[nodiscard]] bool is_group() const;
  [[nodiscard]] engine::Names children() const;

  /// None if there is no such attribute.
  [[nodiscard]] engine::Names text_attribute(const char* name) const;
  [[nodiscard]] engine::Places whole_attribute(const char* name) const;

  /// Of a dataset with so many dimensions, whose values the file must really hold.
  [[nodiscard]] engine::Places shape(std::size_t rank) const;
  [[nodiscard]] H5T_class_t kind() const;
  /// Whether a float holds each of its values.
  [[nodiscard]] bool fits_float() const;
  /// Whether an int32 does.
  [[nodiscard]] bool fits_int32() const;

  /// Some whole rows, or some elements of a vector.
  template <class T>
  void read(std::int64_t first, std::int64_t count, T* out) const {
    read_block({first, 0}, {count, std::numeric_limits<std::int64_t>::max()}, native_type<T>(), out);
  }
  /// Some columns of some rows, as far as there are any.
  template <class T>
  void read(Extents first, Extents count, T* out) const {
    read_block(first, count, native_type<T>(), out);
  }
  /// What is stored and unpacked as one. An array without chunks has its rows.
  [[nodiscard]] Extents chunk() const;

  /// A whole vector, which must have this length if one is given.
  template <class T>
  [[nodiscard]] std::vector<T> numbers(std::optional<std::int64_t> length = {}) const {
    std::vector<T> values(checked_length(length, sizeof(T)));
    read(0, std::ssize(values), values.data());
    return values;
  }
  [[nodiscard]] engine::Names strings(std::optional<std::int64_t> length = {}) const;

  [[nodiscard]] const std::string& file() const { return file_; }
  [[noreturn]] void fail(const std::string& cause) const;

 private:
  using Handle = std::shared_ptr<const hid_t>;

  template <class Result>
  Result checked(Result result) const;
  [[nodiscard]] Handle held(hid_t id) const;
  [[nodiscard]] std::int64_t checked_length(std::optional<std::int64_t> length, std::size_t bytes_each) const;
  void read_block(Extents first, Extents count, hid_t type, void* out) const;
  [[nodiscard]] engine::Names read_strings(hid_t type, std::int64_t count,
                                           const std::function<herr_t(hid_t, void*)>& read) const;

  std::string file_;
  std::string path_;
  std::size_t memory_;
  Handle id_;
};

}  // namespace cli::hdf5
