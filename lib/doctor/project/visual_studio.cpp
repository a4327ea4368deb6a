// CMake's Visual Studio generators write no compile_commands.json, but their projects hold each source's flags.

#include <algorithm>

#include "doctor/project/folder.hpp"
#include "gpuarch/error.hpp"
#include "os/files.hpp"
#include "support/format.hpp"
#include "support/quote.hpp"
#include "support/ranges.hpp"
#include "support/shell_words.hpp"
#include "support/strings.hpp"
#include "tools/compiler_flags.hpp"

namespace gpuarch::doctor {
namespace {

constexpr std::size_t project_limit_mib = 64;
constexpr std::size_t configurations_limit = 64;

struct XmlElement {
  std::string_view attributes;
  std::string_view body;

  std::string_view attribute(std::string_view name) const { return after(attributes, text(" {}=\"", name), "\""); }
};

/// For names that do not nest in themselves, as none of a project's do.
std::vector<XmlElement> elements_named(std::string_view xml, std::string_view name) {
  const std::string opening = text("<{}", name);
  const std::string closing = text("</{}>", name);
  std::vector<XmlElement> found;
  for (std::size_t at = xml.find(opening); at != std::string_view::npos; at = xml.find(opening)) {
    xml.remove_prefix(at + opening.size());
    if (!xml.empty() && !includes(std::string_view(" \t\r\n/>"), xml.front())) continue;
    const std::size_t tag_end = xml.find('>');
    const bool is_empty = tag_end != std::string_view::npos && xml.substr(0, tag_end).ends_with('/');
    const std::size_t end = is_empty ? tag_end + 1 : xml.find(closing, tag_end);
    if (end == std::string_view::npos) throw Error(Failure::bad_input, text("a {} element has no end", name));
    found.push_back({xml.substr(0, tag_end), xml.substr(tag_end + 1, end - tag_end - 1)});
    xml.remove_prefix(end);
  }
  return found;
}

std::string unescaped(std::string_view xml) {
  constexpr std::pair<std::string_view, char> escapes[] = {{"&quot;", '"'}, {"&apos;", '\''}, {"&amp;", '&'},
                                                           {"&lt;", '<'},   {"&gt;", '>'},    {"%3B", ';'}};
  std::string plain;
  while (!xml.empty()) {
    const auto* escape = find_first(escapes, [&](const auto& each) { return xml.starts_with(each.first); });
    plain += escape != nullptr ? escape->second : xml.front();
    xml.remove_prefix(escape != nullptr ? escape->first.size() : 1);
  }
  return plain;
}

/// A project's `CudaCompile` settings in one configuration, or a source's.
struct CudaSettings {
  std::string options;
  std::string code_generation;

  /// `%(NAME)` stands for the value so far.
  void apply(std::string_view xml, std::string_view condition) {
    for (const auto& [name, value] :
         {std::pair("AdditionalOptions", &options), std::pair("CodeGeneration", &code_generation)}) {
      for (const XmlElement& setting : elements_named(xml, name)) {
        if (const auto own = setting.attribute("Condition"); !own.empty() && own != condition) continue;
        std::string given = unescaped(setting.body);
        const std::string inherited = text("%({})", name);
        if (const std::size_t at = given.find(inherited); at != std::string::npos)
          given.replace(at, inherited.size(), *value);
        *value = given;
      }
    }
  }

  /// NVIDIA's build rule adds the PTX to each `compute_86,sm_86`.
  Asked asked() const {
    std::vector<std::string> words = windows_words(options);
    for (const std::string_view entry : split(code_generation, "; ")) {
      const std::string_view arch = entry.substr(0, entry.find(','));
      words.push_back(text("-gencode=arch={},code=[{}]", arch, join(sorted_unique(split(entry, ",[]")), ",")));
    }
    return read_nvcc_flags(words);
  }

  bool operator==(const CudaSettings&) const = default;
};

void read_project(std::string_view xml, const std::string& compiler, CompileCommands& commands) {
  struct Configuration {
    std::string_view condition;
    CudaSettings settings = {};
    Asked asked = {};
  };
  std::vector<Configuration> configurations;
  for (const XmlElement& group : elements_named(xml, "ItemDefinitionGroup")) {
    if (configurations.size() == configurations_limit)
      throw Error(Failure::bad_input, text("it has more configurations than the limit of {}", configurations_limit));
    Configuration each{group.attribute("Condition")};
    for (const XmlElement& cuda : elements_named(group.body, "CudaCompile"))
      each.settings.apply(cuda.body, each.condition);
    each.asked = each.settings.asked();
    configurations.push_back(each);
  }
  for (const XmlElement& source : elements_named(xml, "CudaCompile")) {
    std::string file = unescaped(source.attribute("Include"));
    if (file.empty()) continue;
    std::ranges::replace(file, '\\', '/');
    std::vector<Asked> distinct;
    for (const Configuration& each : configurations) {
      CudaSettings own = each.settings;
      own.apply(source.body, each.condition);
      add_once(distinct, own == each.settings ? each.asked : own.asked());
    }
    for (const Asked& asked : distinct) commands.add({CompilerKind::nvcc, Backend::cuda, compiler, asked}, file);
  }
}

/// The solution says which are current: CMake leaves the project of a removed target in place.
std::vector<std::string> projects_in(const std::string& folder) {
  std::vector<std::string> projects;
  for (const std::string& name : os::list_folder(folder)) {
    if (!name.ends_with(".sln") && !name.ends_with(".slnx")) continue;
    std::string solution = os::Input(text("{}/{}", folder, name)).read_all(project_limit_mib);
    std::ranges::replace(solution, '\\', '/');
    for (const std::string_view quoted : split(solution, "\"")) {
      if (quoted.ends_with(".vcxproj"))
        projects.push_back(name.ends_with('x') ? unescaped(quoted) : std::string(quoted));
    }
  }
  return sorted_unique(projects);
}

}  // namespace

std::optional<CompileCommands> read_solution(const std::string& folder, const std::string& compiler) {
  const std::vector<std::string> projects = projects_in(folder);
  if (projects.empty()) return std::nullopt;
  CompileCommands commands;
  for (const std::string& name : projects) {
    const std::string path = os::is_absolute(name) ? name : text("{}/{}", folder, name);
    if (!os::is_file(path)) {
      commands.add_unread(path);
      continue;
    }
    const std::string xml = os::Input(path).read_all(project_limit_mib);
    try {
      if (!contains(xml, "</Project>")) throw Error(Failure::bad_input, "it is not a whole project file");
      read_project(xml, compiler, commands);
    } catch (const Error& error) {
      throw Error(Failure::bad_input, text("cannot read {}: {}", printable(path), error.what()));
    }
  }
  return commands;
}

}  // namespace gpuarch::doctor
