#pragma once
// What a simulated driver does: read from the file named after it, with `.scenario` added. A setting a line:
//   version N | init N | count N | delay MILLISECONDS | fault NAME | device ARCH INTEGRATED NAME
// Only the C library is used, so that loading it costs a benchmark's peers no more than it must.

#include <algorithm>
#include <cstdio>
#include <cstdlib>
#include <cstring>
#include <iterator>

#include "system.hpp"

namespace {

struct SimulatedDevice {
  char arch[64];
  char name[512];
  int integrated;
  int bus;
};

struct Scenario {
  int version;
  int init_result;
  int count;
  int delay_ms;
  bool listed_twice;
  char fault[32];
  bool is_read;
  SimulatedDevice devices[64];
};

constexpr std::size_t memory_bytes = std::size_t{80} << 30;
constexpr int multiprocessors = 114;

/// The device that an item of a visibility list names, by its index or the start of its UUID; negative for none.
inline long device_named(const Scenario& scenario, const char* item, std::size_t length) {
  char* end = nullptr;
  const long index = std::strtol(item, &end, 10);
  if (end != item) return index < scenario.count ? index : -1;
  for (int position = 0; position < scenario.count && length > std::strlen("GPU-"); ++position) {
    char uuid[64];
    std::snprintf(uuid, sizeof uuid, "GPU-%02xc0ffee-0123-4567-89ab-0123456789ab", scenario.devices[position].bus);
    if (std::strncmp(uuid, item, length) == 0) return position;
  }
  return -1;
}

/// As the real drivers do: the listed devices, up to the first item that names none.
inline void keep_visible(Scenario& scenario, const char* variable) {
  const char* list = std::getenv(variable);
  if (list == nullptr) return;
  const Scenario all = scenario;
  bool seen[std::size(all.devices)] = {};
  scenario.count = 0;
  for (std::size_t length = 0;; list += length + 1) {
    length = std::strcspn(list, ",");
    const long index = device_named(all, list, length);
    if (index < 0) return;
    scenario.listed_twice = scenario.listed_twice || seen[index];
    if (!seen[index]) scenario.devices[scenario.count++] = all.devices[index];
    seen[index] = true;
    if (list[length] != ',') return;
  }
}

inline const Scenario& scenario(const char* visibility_variable) {
  static Scenario loaded;
  if (loaded.is_read) return loaded;
  loaded.is_read = true;
  char line[4200];
  std::FILE* file = open_beside_library(".scenario", "r");
  if (file == nullptr) std::abort();
  while (std::fgets(line, sizeof line, file) != nullptr) {
    SimulatedDevice device{.bus = 0x41 + loaded.count};
    if (std::sscanf(line, "device %63s %d %511[^\n]", device.arch, &device.integrated, device.name) == 3) {
      loaded.devices[loaded.count++] = device;
    }
    std::sscanf(line, "version %d", &loaded.version);
    std::sscanf(line, "init %d", &loaded.init_result);
    std::sscanf(line, "count %d", &loaded.count);
    std::sscanf(line, "delay %d", &loaded.delay_ms);
    std::sscanf(line, "fault %31s", loaded.fault);
  }
  std::fclose(file);
  keep_visible(loaded, visibility_variable);
  return loaded;
}

/// Leaves a mark for tests that count how often the driver was started, then misbehaves as told.
inline void start(const Scenario& scenario) {
  if (std::FILE* log = open_beside_library(".starts", "a")) {
    std::fputc('x', log);
    std::fclose(log);
  }
  pause_for(scenario.delay_ms);
  const auto is = [&](const char* fault) { return std::strcmp(scenario.fault, fault) == 0; };
  if (is("crash")) crash();
  if (is("exit")) std::exit(0);
  if (is("print")) {
    std::puts("noise on stdout");
    std::fputs("noise on stderr\n", stderr);
    std::fflush(nullptr);
  }
  if (is("daemon")) leave_a_daemon();
  if (is("unkillable")) become_unkillable();
  if (is("hang") || is("unkillable")) pause_for(600'000);
}

/// A name that fills the buffer is left without its terminator.
inline void copy_name(char* buffer, std::size_t size, const char* name) {
  std::memcpy(buffer, name, std::min(size, std::strlen(name) + 1));
}

}  // namespace
