#include "probe/kfd.hpp"

#include <charconv>
#include <map>

#include "os/environment.hpp"
#include "os/files.hpp"
#include "probe/vendor.hpp"
#include "support/format.hpp"
#include "support/ranges.hpp"
#include "support/strings.hpp"

namespace gpuarch::probe {
namespace {

using Properties = std::map<std::string, std::uint64_t>;

struct Node {
  Device device;
  std::string uuid;
  std::string render_node;
};

Properties read_properties(const std::string& path) {
  Properties properties;
  const std::string content = os::read_if_possible(path).value_or("");
  for (const std::string_view line : split(content, "\n")) {
    const auto words = split(line, " ");
    if (words.size() != 2) continue;
    std::from_chars(words[1].data(), words[1].data() + words[1].size(), properties[std::string(words[0])]);
  }
  return properties;
}

/// Nothing for a CPU, and for a GPU that a device cgroup keeps us from reading.
std::optional<Node> read_node(const std::string& folder, const std::string& sysroot) {
  Properties properties = read_properties(folder + "/properties");
  const auto property = [&](const char* name) { return static_cast<int>(properties[name] & 0x7fff'ffff); };
  const int version = property("gfx_target_version");
  const Arch arch{Backend::rocm, version / 10000, version / 100 % 100, version % 100};
  if (parse_arch(to_string(arch)) != arch) return std::nullopt;

  const int location = property("location_id");
  const std::string render_name = text("renderD{}", property("drm_render_minor"));
  const auto name = os::read_if_possible(text("{}/sys/class/drm/{}/device/product_name", sysroot, render_name));
  Device device{
      .name = std::string(trim(name.value_or(""))),
      .target = {arch},
      .integrated = property("cpu_cores_count") > 0,
      .pci = location == 0 ? "" : pci_address(property("domain"), location >> 8, location >> 3 & 31, location & 7),
      .kernel_arch = arch};
  if (property("simd_per_cu") > 0) device.multiprocessors = property("simd_count") / property("simd_per_cu");
  if (const auto bytes = read_properties(folder + "/mem_banks/0/properties")["size_in_bytes"])
    device.memory_bytes = bytes;
  return Node{device, text("gpu-{:016x}", properties["unique_id"]), "/dev/dri/" + render_name};
}

std::vector<Node> read_nodes(const std::string& sysroot) {
  std::vector<Node> nodes;
  const std::string folder = sysroot + "/sys/class/kfd/kfd/topology/nodes/";
  for (const std::string& name : os::list_folder(folder)) {
    if (auto node = read_node(folder + name, sysroot)) nodes.push_back(*node);
  }
  return nodes;
}

/// As the runtimes read such a list: indices or the starts of UUIDs, up to the first that names no GPU.
std::vector<Node> select(const std::vector<Node>& nodes, const std::optional<std::string>& list) {
  if (!list) return nodes;
  std::vector<Node> chosen;
  std::vector<const Node*> seen;
  for (const std::string_view item : split(*list, ",")) {
    const std::string word = lower(trim(item));
    const Node* node = find_first(nodes, [&](const Node& each) {
      return word.starts_with("gpu-") ? each.uuid.starts_with(word) : parse_int(word) == &each - nodes.data();
    });
    if (node == nullptr) break;
    if (!includes(seen, node)) chosen.push_back(*node);
    seen.push_back(node);
  }
  return chosen;
}

std::vector<Node> visible(const std::vector<Node>& nodes) {
  const auto hip_list = os::variable("HIP_VISIBLE_DEVICES");
  return select(select(nodes, os::variable("ROCR_VISIBLE_DEVICES")),
                hip_list ? hip_list : os::variable("CUDA_VISIBLE_DEVICES"));
}

void name_true_chips(std::vector<Device>& devices, const std::vector<Node>& nodes, const std::vector<Node>& shown) {
  for (std::size_t position = 0; position < devices.size(); ++position) {
    Device& device = devices[position];
    const Node* node =
        find_first(nodes, [&](const Node& each) { return !device.pci.empty() && each.device.pci == device.pci; });
    if (node == nullptr && shown.size() == devices.size()) node = &shown[position];
    if (node != nullptr) device.kernel_arch = node->device.kernel_arch;
  }
}

}  // namespace

void add_kernel_view(DriverReport& report, const std::string& sysroot) {
  const std::vector<Node> nodes = read_nodes(sysroot);
  if (nodes.empty()) return;
  // Opening a render node wakes a sleeping GPU, so it is tried only where no runtime has vouched for the devices.
  const bool vouched = report.driver.status == DriverStatus::ok;
  const auto open = filtered(
      nodes, [&](const Node& node) { return vouched || os::can_open_for_writing(sysroot + node.render_node); });
  const std::vector<Node> shown = visible(open);

  Driver& driver = report.driver;
  if (driver.status == DriverStatus::absent) {
    report.devices = mapped(shown, &Node::device);
    driver.status = shown.empty() ? DriverStatus::no_device : DriverStatus::ok;
  }
  name_true_chips(report.devices, nodes, shown);
  if (driver.status != DriverStatus::no_device) return;
  const Node& first = shown.empty() ? nodes.front() : shown.front();
  if (open.empty()) {
    driver.error = text("the kernel has a {}, but {} cannot be opened", first.device.target, first.render_node);
  } else if (!shown.empty()) {
    driver.error = text("the kernel has a {}, which this runtime cannot open or does not support", first.device.target);
  }
}

}  // namespace gpuarch::probe
