// The shuffles of the objects' group labels.
#pragma once

#include <ccc/math/random.hpp>
#include <ccc/types/differences.hpp>

#include <map>
#include <set>

namespace ccc::detail {

/// Each splits the objects differently from the observed labels and from the others, whatever the groups are called.
class Labelings {
 public:
  /// Objects with the label -1 keep it.
  CCC_RARE Labelings(const std::vector<std::int32_t>& labels, const std::vector<std::int32_t>& units,
                     std::int64_t wanted, std::uint64_t seed)
      : seed_(seed), item_of_(labels.size(), -1) {
    std::map<std::int32_t, std::vector<std::int32_t>> members;
    for (std::int32_t object = 0; object < std::ssize(labels); ++object) {
      if (labels[object] >= 0) members[units.empty() ? 0 : units[object]].push_back(object);
    }
    moves_whole_units = std::all_of(members.begin(), members.end(), [&](const auto& unit) {
      const auto is_alike = [&](std::int32_t object) { return labels[object] == labels[unit.second.front()]; };
      return std::all_of(unit.second.begin(), unit.second.end(), is_alike);
    });
    for (const auto& [unit, objects] : members) {
      if (!moves_whole_units || starts_.empty()) starts_.push_back(std::ssize(observed_));
      for (const std::int32_t object : objects) {
        if (!moves_whole_units || object == objects.front()) observed_.push_back(labels[object]);
        item_of_[object] = std::ssize(observed_) - 1;
      }
    }
    starts_.push_back(std::ssize(observed_));

    // If any split is left, it comes up within so many repeats but for a chance of 1e-9.
    constexpr std::size_t repeats_per_split = 21;
    std::set<std::uint64_t> splits{split_of(observed_)};
    for (std::uint32_t draw = 0, repeats = 0; size() < wanted && repeats < repeats_per_split * splits.size() + 32;
         ++draw) {
      repeats = splits.insert(split_of(drawn(draw))).second ? 0 : repeats + 1;
      if (repeats == 0) draws_.push_back(draw);
    }
    is_exhaustive = size() < wanted;
  }

  [[nodiscard]] std::int64_t size() const { return std::ssize(draws_); }

  std::vector<std::int32_t> operator[](std::int64_t shuffle) const {
    const std::vector<std::int32_t> of_items = drawn(draws_[shuffle]);
    std::vector<std::int32_t> labels(item_of_.size());
    for (std::size_t i = 0; i < labels.size(); ++i) labels[i] = item_of_[i] < 0 ? -1 : of_items[item_of_[i]];
    return labels;
  }

  bool moves_whole_units = false;
  bool is_exhaustive = false;

 private:
  [[nodiscard]] std::vector<std::int32_t> drawn(std::uint32_t draw) const {
    std::vector<std::int32_t> labels(observed_.size());
    std::vector<std::uint32_t> order(observed_.size());
    for (std::uint32_t stratum = 0; stratum + 1 < starts_.size(); ++stratum) {
      const std::int64_t first = starts_[stratum];
      const auto count = static_cast<std::uint32_t>(starts_[stratum + 1] - first);
      Shuffle(seed_, draw, stratum).grow(count, order.data());
      for (std::uint32_t i = 0; i < count; ++i) labels[first + i] = observed_[first + order[i]];
    }
    return labels;
  }

  /// A hash of the labels, renumbered in the order in which they first appear.
  static std::uint64_t split_of(const std::vector<std::int32_t>& labels) {
    std::map<std::int32_t, std::size_t> numbers;
    std::uint64_t hash = 0;
    for (const std::int32_t label : labels)
      hash = mix(hash + 1 + numbers.try_emplace(label, numbers.size()).first->second);
    return hash;
  }

  std::uint64_t seed_;
  std::vector<std::int64_t> item_of_;   ///< By object. An item is what has a label: a whole unit, or an object.
  std::vector<std::int32_t> observed_;  ///< By item.
  std::vector<std::int64_t> starts_;    ///< Of the runs of items that trade labels.
  std::vector<std::uint32_t> draws_;
};

}  // namespace ccc::detail
