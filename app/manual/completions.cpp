#include "manual/manual.hpp"
#include "options.hpp"
#include "support/format.hpp"
#include "support/quote.hpp"
#include "support/strings.hpp"

namespace gpuarch::app {
namespace {

constexpr std::string_view notice = "# Made from the commands' definitions by: cmake --build build --target manual";

/// The long list of targets is written once, in a variable.
std::string words(const Option& option) {
  return option.choices == choices::targets ? "$_gpuarch_targets" : join(option.choices(), " ");
}

std::string bash_action(const Option& option) {
  switch (option.completes) {
    case Completes::file: return "kind=-f";
    case Completes::folder: return "kind=-d";
    case Completes::choices: return text("choices=\"{}\"", words(option));
    case Completes::nothing: break;
  }
  return ":";
}

std::string bash_command(const Command& command, const std::string& operand_action) {
  std::string cases;
  std::vector<std::string_view> names = {"--help"};
  std::string operands = operand_action;
  for (const Option& option : options_of(command)) {
    if (option.is_operand()) operands = bash_action(option);
    if (!option.is_operand()) names.push_back(option.name);
    if (!option.value.empty() && !option.value_is_optional)
      cases += text("        {}:*) {} ;;\n", option.name, bash_action(option));
  }
  return text(
      "      case $previous:$current in\n{}        *:-*) choices=\"{}\" ;;\n        *) {} ;;\n      esac\n      ;;\n",
      cases, join(names, " "), operands);
}

std::string bash(const std::vector<Command>& commands) {
  const auto names = mapped(commands, &Command::name);
  std::string cases;
  for (const Command& command : commands) cases += text("    {})\n{}", command.name, bash_command(command, ":"));
  cases += text("    *)\n{}", bash_command(commands.front(), text("choices=\"{}\"", join(names, " "))));
  return text(R"sh(# shellcheck shell=bash
{}
_gpuarch_targets="{}"

_gpuarch() {{
  local current=${{COMP_WORDS[COMP_CWORD]}} previous=${{COMP_WORDS[COMP_CWORD - 1]}} word command="" choices="" kind=""
  if [[ $current == = ]]; then current=""; elif [[ $previous == = ]]; then previous=${{COMP_WORDS[COMP_CWORD - 2]}}; fi
  for word in "${{COMP_WORDS[@]:1:COMP_CWORD-1}}"; do
    case $word in {}) command=${{command:-$word}} ;; esac
  done
  case $command in
{}  esac
  if [[ $kind ]]; then compopt -o filenames 2>/dev/null; fi
  mapfile -t COMPREPLY < <(compgen ${{kind:+"$kind"}} -W "$choices" -- "$current")
}}
complete -F _gpuarch gpuarch
)sh",
              notice, join(choices::targets(), " "), join(names, " | "), cases);
}

std::string zsh_specification(const Option& option) {
  const std::string action = option.completes == Completes::file      ? "_files"
                             : option.completes == Completes::folder  ? "_files -/"
                             : option.completes == Completes::choices ? text("{{compadd -- {}}}", words(option))
                                                                      : " ";
  const std::string_view again = option.repeats ? "*" : "";
  if (option.is_operand()) return shell_quote(text("{}:{}:{}", again, lower(option.name), action));
  const std::string value =
      option.value.empty() ? "" : text("{}:{}:{}", option.value_is_optional ? ":" : "", lower(option.value), action);
  return shell_quote(text("{}{}{}[{}]{}", again, option.name,
                          option.value.empty()       ? ""
                          : option.value_is_optional ? "=-"
                                                     : "=",
                          option.help, value));
}

std::string zsh(const std::vector<Command>& commands) {
  std::string cases;
  for (const Command& command : commands) {
    cases += text("  {})\n    _arguments \\\n      {} ;;\n", command.name,
                  join(mapped(options_of(command), zsh_specification), " \\\n      "));
  }
  const auto described =
      mapped(commands, [](const Command& each) { return shell_quote(text("{}:{}", each.name, each.summary)); });
  return text(R"sh(#compdef gpuarch
{}
local -a _gpuarch_targets=({})
local -a _gpuarch_commands=(
  {}
)
if [[ $words[2] == -* ]]; then
  words=($words[1] {} $words[2,-1])
  (( CURRENT++ ))
elif (( CURRENT == 2 )); then
  _describe command _gpuarch_commands
  return
fi
shift words
(( CURRENT-- ))
case $words[1] in
{}esac
)sh",
              notice, join(choices::targets(), " "), join(described, "\n  "), commands.front().name, cases);
}

std::string fish_line(const std::string& condition, const Option& option) {
  std::string line = "complete -c gpuarch" + condition;
  if (!option.is_operand()) line += text(" -l {} -d {}", option.name.substr(2), shell_quote(option.help));
  if (!option.letter.empty()) line += text(" -s {}", option.letter.substr(1));
  if (!option.value.empty() && !option.value_is_optional) line += option.completes == Completes::file ? " -r" : " -x";
  if (option.completes == Completes::file) line += " -F";
  if (option.completes == Completes::folder) line += " -a '(__fish_complete_directories)'";
  if (option.completes == Completes::choices) line += text(" -a \"{}\"", words(option));
  return line + "\n";
}

std::string fish(const std::vector<Command>& commands) {
  std::string script =
      text("{}\nset -l _gpuarch_targets {}\ncomplete -c gpuarch -f\n", notice, join(choices::targets(), " "));
  for (const Option& option : option::common) script += fish_line("", option);
  for (const Command& command : commands) {
    script +=
        text("complete -c gpuarch -n __fish_use_subcommand -a {} -d {}\n", command.name, shell_quote(command.summary));
    for (const Option& option : command.options)
      script += fish_line(text(" -n '__fish_seen_subcommand_from {}'", command.name), option);
  }
  return script;
}

std::string powershell_list(const std::vector<std::string>& items) {
  return text("@({})", join(mapped(items, [](const std::string& each) { return text("'{}'", each); }), ", "));
}

/// Each option with the values that it offers: null for a switch, and none where PowerShell should offer paths.
std::string powershell_options(const Command& command) {
  std::string lines;
  for (const Option& option : options_of(command)) {
    const bool takes_none = !option.is_operand() && (option.value.empty() || option.value_is_optional);
    const std::string values = takes_none                               ? "$null"
                               : option.completes != Completes::choices ? "@()"
                               : option.choices == choices::targets     ? "$targets"
                                                                        : powershell_list(option.choices());
    lines += text("            '{}' = {}\n", option.is_operand() ? "" : option.name, values);
  }
  return text("        '{}' = @{{\n{}            '--help' = $null\n        }}\n", command.name, lines);
}

std::string powershell(const std::vector<Command>& commands) {
  return text(R"ps({}
Register-ArgumentCompleter -Native -CommandName gpuarch, gpuarch.exe -ScriptBlock {{
    param($current, $line, $cursor)
    $targets = {}
    $commands = @{{
{}    }}
    $before = @($line.CommandElements | Where-Object {{ $_.Extent.EndOffset -lt $cursor }} | ForEach-Object {{ $_.Extent.Text }})
    $command = $before | Where-Object {{ $commands.ContainsKey($_) }} | Select-Object -First 1
    $options = if ($command) {{ $commands[$command] }} else {{ $commands['{}'] }}
    $start = ''
    if ($current -match '^(--[^=]+)=') {{
        $start = $Matches[0]
        $choices = $options[$Matches[1]]
    }} elseif ($null -ne $options[$before[-1]]) {{
        $choices = $options[$before[-1]]
    }} elseif ($current.StartsWith('-')) {{
        $choices = $options.Keys
    }} elseif ($command) {{
        $choices = $options['']
    }} else {{
        $choices = $commands.Keys
    }}
    $choices | Where-Object {{ $_ }} | ForEach-Object {{ $start + $_ }} | Where-Object {{ $_.StartsWith($current) }} | Sort-Object
}}
)ps",
              notice, powershell_list(choices::targets()), join(mapped(commands, powershell_options), ""),
              commands.front().name);
}

}  // namespace

Files completions(const std::vector<Command>& commands) {
  return {{"completions/gpuarch.bash", bash(commands)},
          {"completions/_gpuarch", zsh(commands)},
          {"completions/gpuarch.fish", fish(commands)},
          {"completions/gpuarch.ps1", powershell(commands)}};
}

}  // namespace gpuarch::app
