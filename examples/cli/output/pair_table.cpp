#include "output/format.hpp"
#include "output/pair_formats.hpp"

namespace cli {
namespace {

class PairTable final : public PairFormat {
 public:
  PairTable(const engine::Names& x, const engine::Names& y, char delimiter)
      : x_cells_(as_cells(x, delimiter)), y_cells_(as_cells(y, delimiter)), delimiter_(delimiter) {}

  std::string head(const engine::Rows& rows) override {
    std::string line{'x', delimiter_, 'y'};
    for (const engine::Column& column : rows.columns) line += delimiter_ + as_cells({column.name}, delimiter_).front();
    return line + '\n';
  }

  void append(std::string& bytes, const engine::Rows& rows, std::size_t row) override {
    bytes.append(x_cells_[rows.x[row]]).append(1, delimiter_).append(y_cells_[rows.y[row]]);
    for (const engine::Column& column : rows.columns) {
      if (column.labels.size() > labels_.size()) labels_ = as_cells(column.labels, delimiter_);
      append_value(bytes += delimiter_, column, labels_, row);
    }
    bytes += '\n';
  }

 private:
  engine::Names x_cells_;
  engine::Names y_cells_;
  engine::Names labels_;
  char delimiter_;
};

}  // namespace

std::unique_ptr<PairFormat> pair_table(const engine::Names& x, const engine::Names& y, char delimiter) {
  return std::make_unique<PairTable>(x, y, delimiter);
}

}  // namespace cli
