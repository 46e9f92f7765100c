#include "input/formats.hpp"

#include "input/hdf5_formats.hpp"
#include "input/matrix_market.hpp"
#include "input/named_matrix.hpp"
#include "input/npy.hpp"
#include "input/source.hpp"

#include <filesystem>
#include <utility>

namespace cli {
namespace {

/// An input whose bytes are read only once a format asks for them.
struct Candidate {
  const std::string& path;
  const Wishes& wishes;
  Files& files;
  Messages& messages;
  std::optional<Bytes> content{};

  std::string_view bytes() {
    if (!content) content = files.read(path, wishes.memory);
    return content->view();
  }
};

struct Format {
  bool (*matches)(Candidate&);
  Source (*read)(Candidate&);
};

/// The first that matches is taken. Those that we do not read are refused as their bytes arrive.
const Format formats[] = {
    {[](Candidate& in) { return in.path != "-" && !matrices_in(in.path).empty(); },
     [](Candidate& in) -> Source { return read_matrix_folder(in.path, in.wishes, in.messages); }},
    {[](Candidate& in) { return is_hdf5_file(in.path); },
     [](Candidate& in) -> Source { return read_hdf5(in.path, in.wishes, in.messages); }},
    {[](Candidate& in) { return is_matrix_market(in.bytes()); },
     [](Candidate& in) -> Source { return read_matrix_file(in.path, in.bytes(), in.wishes, in.messages); }},
    {[](Candidate& in) { return is_npy(in.bytes()); },
     [](Candidate& in) -> Source {
       return parse_npy(in.bytes(), file_name(in.path), in.wishes.missing, in.wishes.memory, in.messages);
     }},
    {[](Candidate&) { return true; },
     [](Candidate& in) -> Source {
       in.bytes();
       return parse_sheet(*std::exchange(in.content, {}), file_name(in.path), in.wishes.missing, in.wishes.memory,
                          in.messages, in.wishes.threads);
     }},
};

}  // namespace

Bytes Files::read(const std::string& path, std::size_t memory) {
  std::error_code absent;
  if (path != "-" && !std::filesystem::is_fifo(path, absent)) return read_bytes(path, memory);
  if (!streams_.contains(path)) streams_[path] = read_bytes(path, memory);
  return streams_[path];
}

Source read_source(const std::string& path, const Wishes& wishes, Files& files, Messages& messages) {
  Candidate input{.path = path, .wishes = wishes, .files = files, .messages = messages};
  const Format* format = formats;
  while (!format->matches(input)) ++format;
  return format->read(input);
}

}  // namespace cli
