#include "binaries.hpp"
#include "json_answer.hpp"
#include "options.hpp"
#include "progress.hpp"
#include "support/quote.hpp"
#include "support/strings.hpp"

namespace gpuarch::app {
namespace {

std::string code_table(const binary::FileReport& file) {
  double total = 0;
  for (const binary::Tally& tally : file.code) total += static_cast<double>(tally.bytes);
  const bool bars = is_terminal(Stream::answer);
  const auto row = [&](const binary::Tally& tally) {
    const Code& code = tally.code;
    const std::string isa = code.ptx_isa ? text(" (ISA {})", *code.ptx_isa) : "";
    Row cells = {binary::kind_name(code), to_string(code) + isa, std::to_string(tally.count), byte_size(tally.bytes)};
    const double share = static_cast<double>(tally.bytes) / total;
    if (bars) cells.emplace_back(text("{:3.0f}% {}", share * 100, bar(share, 30)), Colour::cyan);
    return cells;
  };
  std::vector<std::string_view> titles = {"KIND", "TARGET", "COUNT", "SIZE"};
  if (bars) titles.emplace_back("SHARE");
  return table(titles, mapped(file.code, row), "  ");
}

std::string section_lines(const binary::FileReport& file) {
  constexpr std::size_t most_names = 6;
  std::vector<std::string> names;
  std::string link_inputs;
  for (const binary::SectionReport& section : file.sections) {
    if (section.link_input) {
      const std::vector<std::string> code = binary::code_names({.code = section.code});
      link_inputs = text("  not counted: the device link's inputs in {} ({})\n", section.name, join(code, " "));
    } else if (!section.name.empty()) {
      names.push_back(printable(section.name));
    }
  }
  if (names.size() > most_names) {
    names[most_names - 1] = text("and {} more", names.size() - most_names + 1);
    names.resize(most_names);
  }
  return (names.empty() ? "" : text("  in {}\n", join(names, ", "))) + link_inputs;
}

bool is_bare(const binary::FileReport& file) {
  return file.sections.empty() && file.unread.empty() && file.problem.empty();
}

std::string file_block(const binary::FileReport& file) {
  const std::string name = painted(file.path, Colour::bold);
  if (!file.problem.empty()) return text("{}: {}\n", name, painted("cannot be read", Colour::yellow));
  std::string block =
      text("{}: {}, {}{}\n", name, to_string(file.format), byte_size(file.size), is_bare(file) ? ", no GPU code" : "");
  if (!file.code.empty()) block += code_table(file);
  for (const std::string& phrase : file.unread)
    block += text("  {} {}\n", painted("not identified:", Colour::yellow), phrase);
  return block + section_lines(file);
}

void add_blocks(const binary::Inspection& inspection, std::vector<std::string>& blocks) {
  std::size_t with_code = 0;
  for (const binary::FileReport& file : inspection.files) {
    if (!inspection.is_package() || !is_bare(file)) blocks.push_back(file_block(file));
    with_code += file.code.empty() ? 0U : 1U;
  }
  if (!inspection.is_package()) return;
  const std::string found = with_code == 0 ? "no GPU code found in" : text("GPU code in {} of", with_code);
  blocks.push_back(text("{}: {} {}\n", painted(inspection.path, Colour::bold), found,
                        counted(inspection.files.size(), "binary file")));
}

Answer run_inspect(const Arguments& arguments, Notes& notes) {
  require_paths(arguments);
  const std::vector<binary::Inspection> inspections = read_paths(arguments, notes);
  if (arguments.has(option::json)) {
    Json files = Json::array();
    for (const binary::Inspection& inspection : inspections) {
      for (const binary::FileReport& file : inspection.files) files.push_back(file_json(inspection, file));
    }
    return {json_text({{"files", std::move(files)}}, notes)};
  }
  std::vector<std::string> blocks;
  for (const binary::Inspection& inspection : inspections) add_blocks(inspection, blocks);
  return {join(blocks, "\n")};
}

}  // namespace

Command inspect_command() {
  return {
      "inspect",
      "Show the GPU code inside binaries, wheels and folders",
      "Shows each kind of GPU code and each target in executables, libraries, objects, static archives, fatbins, "
      "cubins, PTX, AMD code objects and HIP bundles, also inside wheels, zip files and folders. It needs no toolkit "
      "and no GPU, and never loads or runs what it reads.",
      {paths},
      {"gpuarch inspect build/libops.so", "gpuarch inspect --json dist/*.whl", "gpuarch inspect .venv"},
      run_inspect};
}

}  // namespace gpuarch::app
