// A Kokkos tool that writes a Chrome trace of any Kokkos program, with the bytes held in each memory space.
//   KOKKOS_TOOLS_LIBS=libccc_trace.so CCC_TRACE=trace.json program     (KOKKOS_PROFILE_LIBRARY before Kokkos 3.7)
// Kokkos waits for each kernel while a tool is loaded, so spans are true durations and overlap is lost.
#include <chrono>
#include <cstdint>
#include <cstdlib>
#include <fstream>
#include <iostream>
#include <map>
#include <mutex>
#include <string>
#include <thread>

namespace {

struct SpaceHandle {
  char name[64];
};

class Trace {
 public:
  void open() {
    const char* path = std::getenv("CCC_TRACE");
    path_ = path != nullptr ? path : "ccc_trace.json";
    file_.open(path_);
    file_ << std::fixed << R"([{"name":"process_name","ph":"M","pid":0,"args":{"name":"Kokkos"}})";
  }

  void close() {
    file_ << "]\n" << std::flush;
    if (!file_) std::cerr << "ccc_trace: cannot write " << path_ << '\n';
  }

  void begin(const char* category, const std::string& name, const std::string& arguments = "") {
    const std::lock_guard lock(mutex_);
    write('B', category, name, arguments);
  }

  void end() {
    const std::lock_guard lock(mutex_);
    write('E', "", "", "");
  }

  void allocate(const std::string& space, const char* label, std::int64_t bytes) {
    const std::lock_guard lock(mutex_);
    write('i', bytes < 0 ? "free" : "allocation", label, "\"bytes\":" + std::to_string(bytes));
    write('C', "memory", space, "\"bytes\":" + std::to_string(held_[space] += bytes));
  }

 private:
  void write(char phase, const char* category, const std::string& name, const std::string& arguments) {
    const std::chrono::duration<double, std::micro> time = std::chrono::steady_clock::now() - start_;
    const auto thread = threads_.try_emplace(std::this_thread::get_id(), threads_.size()).first->second;
    file_ << ",\n{\"name\":\"";
    for (const char letter : name) {
      if (letter == '"' || letter == '\\') file_ << '\\';
      file_ << (static_cast<unsigned char>(letter) < ' ' ? ' ' : letter);
    }
    file_ << R"(","cat":")" << category << R"(","ph":")" << phase << R"(","pid":0,"tid":)" << thread
          << ",\"ts\":" << time.count() << ",\"args\":{" << arguments << "}}";
  }

  std::mutex mutex_;
  std::string path_;
  std::ofstream file_;
  std::map<std::string, std::int64_t> held_;
  std::map<std::thread::id, std::size_t> threads_;
  std::chrono::steady_clock::time_point start_ = std::chrono::steady_clock::now();
};

/// Never destroyed, since a program may finalise Kokkos from a static destructor of its own.
Trace& trace() {
  static auto* const instance = new Trace;
  return *instance;
}

}  // namespace

extern "C" {
void kokkosp_init_library(int, std::uint64_t, std::uint32_t, void*) { trace().open(); }
void kokkosp_finalize_library() { trace().close(); }
void kokkosp_begin_parallel_for(const char* name, std::uint32_t, std::uint64_t*) { trace().begin("kernel", name); }
void kokkosp_begin_parallel_reduce(const char* name, std::uint32_t, std::uint64_t*) { trace().begin("kernel", name); }
void kokkosp_begin_parallel_scan(const char* name, std::uint32_t, std::uint64_t*) { trace().begin("kernel", name); }
void kokkosp_end_parallel_for(std::uint64_t) { trace().end(); }
void kokkosp_end_parallel_reduce(std::uint64_t) { trace().end(); }
void kokkosp_end_parallel_scan(std::uint64_t) { trace().end(); }
void kokkosp_push_profile_region(const char* name) { trace().begin("phase", name); }
void kokkosp_pop_profile_region() { trace().end(); }

void kokkosp_begin_deep_copy(SpaceHandle, const char* to, const void*, SpaceHandle, const char* from, const void*,
                             std::uint64_t bytes) {
  trace().begin("copy", std::string(from) + " > " + to, "\"bytes\":" + std::to_string(bytes));
}
void kokkosp_end_deep_copy() { trace().end(); }

void kokkosp_allocate_data(SpaceHandle space, const char* label, const void*, std::uint64_t bytes) {
  trace().allocate(space.name, label, static_cast<std::int64_t>(bytes));
}
void kokkosp_deallocate_data(SpaceHandle space, const char* label, const void*, std::uint64_t bytes) {
  trace().allocate(space.name, label, -static_cast<std::int64_t>(bytes));
}
}
