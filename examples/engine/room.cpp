#include "room.hpp"

#include <ccc/types/errors.hpp>

#include <set>

namespace engine {

void check_room_to_compare(const Study& study, bool is_adjusted) {
  if (!study.settings.compares_groups() || !study.settings.memory) return;
  std::size_t groups = 1;
  for (const Covariate& column : study.covariates) {
    if (column.makes_groups())
      groups *= column.role == Role::bins ? column.bins : std::set(column.values.begin(), column.values.end()).size();
    groups = std::min(groups, column.values.size());
  }
  // The plain, the grouped and the shuffled sets are held together. These bytes are a little over what jobs took.
  std::size_t needed = study.bytes() + (std::size_t{2} << 20);
  for (int side = 0; side < (study.against ? 2 : 1); ++side) {
    for (const Matrix& matrix : (side == 0 ? study.x : study.y()).values.matrices) {
      const auto* sparse = std::get_if<Compressed>(&matrix.storage);
      const std::size_t for_value = (is_adjusted ? 48 : 30) + (sparse != nullptr ? 8 : 0);
      const std::size_t for_feature = !is_adjusted ? 1300 : sparse != nullptr ? 2500 : 4500;
      needed += for_value * (sparse != nullptr ? sparse->entries : matrix.features * matrix.objects) +
                for_feature * matrix.features * groups;
    }
  }
  if (needed > *study.settings.memory)
    throw ccc::OverBudget("this test of differences", needed, *study.settings.memory, "raise the memory budget");
}

}  // namespace engine
