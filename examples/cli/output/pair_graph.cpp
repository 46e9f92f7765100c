#include "messages.hpp"
#include "output/format.hpp"
#include "output/pair_formats.hpp"

#include <cmath>
#include <unordered_map>
#include <unordered_set>

namespace cli {
namespace {

/// XML has no way to write most control characters, nor U+FFFE and U+FFFF. They become U+FFFD.
std::string as_xml(std::string_view name) {
  std::string escaped;
  for (const char letter : name) {
    if (std::string_view("&<>\"\t\n\r").find(letter) != std::string_view::npos) {
      escaped += text("&#", int{letter}, ';');
    } else {
      escaped += static_cast<unsigned char>(letter) < ' ' ? "\xef\xbf\xbd" : std::string(1, letter);
    }
    if (escaped.ends_with("\xef\xbf\xbe") || escaped.ends_with("\xef\xbf\xbf")) escaped.back() = '\xbd';
  }
  return escaped;
}

class PairGraph final : public PairFormat {
 public:
  /// A node's id is its name, with a number if another has that too.
  PairGraph(const Nodes& x, const Nodes& y, bool has_all_nodes) : has_all_nodes_(has_all_nodes) {
    std::unordered_map<std::int64_t, std::size_t> by_key;
    std::unordered_map<std::string, int> repeats;
    std::unordered_set<std::string> ids;
    for (const auto& [side, places] : {std::pair(&x, &of_x_), std::pair(&y, &of_y_)}) {
      for (std::size_t i = 0; i < side->names.size(); ++i) {
        const auto [known, is_new] = by_key.try_emplace(side->keys[i], nodes_.size());
        places->push_back(known->second);
        if (!is_new) continue;
        Node& node = nodes_.emplace_back(Node{.id = as_xml(side->names[i]), .name = as_xml(side->names[i])});
        while (node.id.empty() || !ids.insert(node.id).second)
          node.id = text(node.name, " #", 2 + repeats[node.name]++);
      }
    }
  }

  std::string head(const engine::Rows& rows) override {
    std::string bytes =
        "<?xml version=\"1.0\" encoding=\"UTF-8\"?>\n<graphml xmlns=\"http://graphml.graphdrawing.org/xmlns\">\n"
        "<key id=\"name\" for=\"node\" attr.name=\"name\" attr.type=\"string\"/>\n";
    for (const engine::Column& column : rows.columns) {
      bytes +=
          text("<key id=\"c", openings_.size(), R"(" for="edge" attr.name=")", as_xml(column.name), R"(" attr.type=")",
               !column.labels.empty() ? "string"
               : column.is_whole      ? "int"
                                      : "double",
               "\"/>\n");
      openings_.push_back(text("<data key=\"c", openings_.size(), "\">"));
    }
    bytes += "<graph id=\"ccc\" edgedefault=\"undirected\">\n";
    for (std::size_t i = 0; has_all_nodes_ && i < nodes_.size(); ++i) declare(bytes, nodes_[i]);
    return bytes;
  }

  void append(std::string& bytes, const engine::Rows& rows, std::size_t row) override {
    Node& x = nodes_[of_x_[rows.x[row]]];
    Node& y = nodes_[of_y_[rows.y[row]]];
    declare(bytes, x), declare(bytes, y);
    bytes.append("<edge source=\"").append(x.id).append("\" target=\"").append(y.id).append("\">");
    for (std::size_t i = 0; i < rows.columns.size(); ++i) {
      if (std::isnan(rows.columns[i].values[row])) continue;
      while (labels_.size() < rows.columns[i].labels.size())
        labels_.push_back(as_xml(rows.columns[i].labels[labels_.size()]));
      append_value(bytes += openings_[i], rows.columns[i], labels_, row);
      bytes += "</data>";
    }
    bytes += "</edge>\n";
  }

  [[nodiscard]] std::string tail() const override { return "</graph>\n</graphml>\n"; }

 private:
  struct Node {
    std::string id;
    std::string name;
    bool is_declared = false;
  };

  static void declare(std::string& bytes, Node& node) {
    if (!node.is_declared)
      bytes += text("<node id=\"", node.id, R"("><data key="name">)", node.name, "</data></node>\n");
    node.is_declared = true;
  }

  bool has_all_nodes_;
  std::vector<Node> nodes_;
  std::vector<std::size_t> of_x_;
  std::vector<std::size_t> of_y_;
  engine::Names labels_;
  engine::Names openings_;  ///< Of each column's values.
};

}  // namespace

std::unique_ptr<PairFormat> pair_graph(const Nodes& x, const Nodes& y, bool has_all_nodes) {
  return std::make_unique<PairGraph>(x, y, has_all_nodes);
}

}  // namespace cli
