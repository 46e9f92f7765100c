// The MPI ranks that share a job. Without MPI, or without a launcher, there is one.
#pragma once

#include <cstring>
#include <functional>
#include <string>
#include <string_view>
#include <vector>

namespace cli {

using Writer = std::function<void(std::string_view)>;

/// By this process, which a launcher may have bound to a few.
unsigned usable_cores();

class Cluster {
 public:
  Cluster(int& argc, char**& argv);
  Cluster(const Cluster&) = delete;
  Cluster& operator=(const Cluster&) = delete;
  ~Cluster();

  static bool has_mpi();
  [[nodiscard]] int rank() const { return rank_; }
  [[nodiscard]] int size() const { return size_; }
  /// On this machine, or 0 without a launcher.
  [[nodiscard]] int ranks_here() const { return ranks_here_; }

  /// Runs each rank's own `work`. If any fails, one rethrows and the others throw QuietExit.
  /// Every step that can fail goes through here, so that no rank waits for one that has left.
  void together(const std::function<void()>& work) const;

  /// Whether another rank has failed, so that long work can stop.
  [[nodiscard]] bool has_failure() const;

  /// Every rank's items, in rank order, on every rank.
  template <class Item>
  [[nodiscard]] std::vector<std::vector<Item>> share(const std::vector<Item>& own) const {
    std::vector<std::vector<Item>> all(size_);
    all[rank_] = own;
    for (int root = 0; root < size_; ++root) {
      std::size_t count = own.size();
      broadcast(&count, sizeof count, root);
      all[root].resize(count);
      broadcast(all[root].data(), count * sizeof(Item), root);
    }
    return all;
  }

  /// Every rank's items on rank 0, and none on the others. `admit` sees their number first, and may throw.
  template <class Item>
  [[nodiscard]] std::vector<std::vector<Item>> gather(std::vector<Item> own,
                                                      const std::function<void(std::size_t)>& admit = {}) const {
    const auto counts = share(std::vector{own.size()});
    std::vector<std::vector<Item>> all;
    together([&] {
      if (rank_ != 0) return;
      std::size_t total = 0;
      for (const auto& count : counts) total += count[0];
      if (admit) admit(total);
      all.push_back(std::move(own));
      for (int sender = 1; sender < size_; ++sender) all.emplace_back(counts[sender][0]);
    });
    for (int sender = 1; sender < size_; ++sender) {
      pass_to_first(rank_ == 0 ? all[sender].data() : own.data(), counts[sender][0] * sizeof(Item), sender);
    }
    return all;
  }

  /// Has every rank `produce` its bytes at once, and gives them to rank 0's `write` in rank order.
  /// The others keep theirs in a temporary file until their turn.
  void write_in_order(const std::function<void(const Writer&)>& produce, const Writer& write) const;

 private:
  void broadcast(void* data, std::size_t bytes, int root) const;
  void pass_to_first(void* data, std::size_t bytes, int sender) const;

  int rank_ = 0;
  int size_ = 1;
  int ranks_here_ = 0;
  [[maybe_unused]] bool is_started_ = false;
};

}  // namespace cli
