#include "support/shell_syntax.hpp"

#include "support/format.hpp"
#include "support/quote.hpp"
#include "support/ranges.hpp"
#include "support/strings.hpp"

namespace gpuarch {
namespace {

/// Single quotes as fish and dotenv readers have them, in which a backslash escapes.
std::string backslash_quote(std::string_view value) {
  std::string quoted = "'";
  for (const char character : value) {
    if (character == '\'' || character == '\\') quoted += '\\';
    quoted += character;
  }
  return quoted + "'";
}

/// PowerShell takes the typographic single quotes for quotes too.
std::string powershell_quote(std::string_view value) {
  std::string quoted = "'";
  for (const char character : value) {
    quoted += character;
    for (const std::string_view quote : {"'", "\xe2\x80\x98", "\xe2\x80\x99", "\xe2\x80\x9a", "\xe2\x80\x9b"}) {
      if (quoted.ends_with(quote)) quoted += quote;
    }
  }
  return quoted + "'";
}

/// What stands between the quotes of `set "..."`. A quote in it ends the quoting, until the next one.
std::string batch_text(std::string_view value) {
  std::string escaped;
  bool in_quotes = true;
  for (const char character : value) {
    if (character == '"') in_quotes = !in_quotes;
    if (character == '%') escaped += '%';
    if (!in_quotes && includes(std::string_view("^&|<>()"), character)) escaped += '^';
    escaped += character;
  }
  // The closing quote must not open a quotation that would swallow the next command.
  return in_quotes ? escaped : escaped + '^';
}

/// As the C runtime splits a command line, where backslashes before a quote are halved.
std::string batch_argument(std::string_view value) {
  std::string doubled;
  std::size_t backslashes = 0;
  for (const char character : value) {
    if (character == '"') doubled += std::string(backslashes, '\\') + '"';
    backslashes = character == '\\' ? backslashes + 1 : 0;
    doubled += character;
  }
  return batch_text(doubled + std::string(backslashes, '\\'));
}

bool has_only(std::string_view value, std::string_view marks) {
  const auto is_plain = [&](char each) { return is_digit(each) || is_letter(each) || includes(marks, each); };
  return !value.empty() && std::ranges::all_of(value, is_plain);
}

bool consume_home(std::string_view& path) {
  if (!path.starts_with("~/") && !path.starts_with("~\\")) return false;
  path.remove_prefix(1);
  return true;
}

/// A path in a variable's value: an expression in PowerShell, and within `set`'s quotes in cmd.
std::string path_value(const ShellSyntax& syntax, std::string_view path) {
  if (syntax.shell != Shell::powershell && syntax.shell != Shell::cmd) return syntax.path(path);
  const bool at_home = consume_home(path);
  return syntax.shell == Shell::cmd ? (at_home ? "%USERPROFILE%" : "") + batch_text(printable(path))
                                    : (at_home ? "$HOME + " : "") + powershell_quote(printable(path));
}

std::string set_to_list(Shell shell, std::string_view name, const std::vector<std::string>& items) {
  switch (shell) {
    case Shell::powershell: return text("$env:{} = {}", name, join(items, " + [IO.Path]::PathSeparator + "));
    case Shell::cmd: return text("set \"{}={}\"", name, join(items, ";"));
    case Shell::fish: return text("set -gx {} {}", name, join(items, " "));
    default: return text("export {}={}", name, join(items, ":"));
  }
}

}  // namespace

std::string ShellSyntax::word(std::string_view value) const {
  const std::string safe = printable(value);
  switch (shell) {
    // PowerShell cuts a word that starts with a dash at a dot or a colon.
    case Shell::powershell:
      return has_only(safe, safe.starts_with('-') ? "_-+=" : "_-+=.:/\\") ? safe : powershell_quote(safe);
    case Shell::cmd: return has_only(safe, "_-+=.:/\\") ? safe : text("\"{}\"", batch_argument(safe));
    case Shell::fish: return shell_quote(safe) == safe ? safe : backslash_quote(safe);
    default: return shell_quote(safe);
  }
}

std::string ShellSyntax::option(std::string_view name, std::string_view value) const {
  const bool joins_quotes = shell != Shell::powershell && shell != Shell::cmd;
  return joins_quotes ? text("{}={}", name, word(value)) : word(text("{}={}", name, value));
}

std::string ShellSyntax::path(std::string_view path) const {
  std::string_view rest = path;
  if (!consume_home(rest)) return word(path);
  switch (shell) {
    case Shell::powershell: return text("({})", path_value(*this, path));
    case Shell::cmd: return text("\"%USERPROFILE%{}\"", batch_argument(printable(rest)));
    default: return "\"$HOME\"/" + word(rest.substr(1));
  }
}

std::string ShellSyntax::set(std::string_view name, std::string_view value) const {
  const std::string safe = printable(value);
  switch (shell) {
    case Shell::sh: return set_to_list(shell, name, {shell_quote(safe)});
    case Shell::fish: return set_to_list(shell, name, {backslash_quote(safe)}) + ";";
    case Shell::powershell: return set_to_list(shell, name, {powershell_quote(safe)});
    case Shell::cmd: return set_to_list(shell, name, {batch_text(safe)});
    case Shell::dotenv: return text("{}={}", name, backslash_quote(safe));
    case Shell::github: break;
  }
  // The runner takes the rest of the line as it stands.
  return text("{}={}", name, safe);
}

std::string ShellSyntax::unset(const std::vector<std::string>& names) const {
  const auto words =
      mapped(names, [&](const std::string& name) { return word(shell == Shell::powershell ? "Env:" + name : name); });
  switch (shell) {
    case Shell::powershell: return "Remove-Item -ErrorAction Ignore " + join(words, ", ");
    case Shell::fish: return "set -e " + join(words, " ");
    case Shell::cmd:
      return sequence(
          mapped(names, [](const std::string& name) { return text("set \"{}\"", batch_text(printable(name) + "=")); }));
    default: return "unset " + join(words, " ");
  }
}

std::string ShellSyntax::set_paths(std::string_view name, const std::vector<std::string_view>& paths) const {
  return set_to_list(shell, name, mapped(paths, [&](std::string_view each) { return path_value(*this, each); }));
}

std::string ShellSyntax::prepend(std::string_view name, std::string_view folder) const {
  const std::string rest = shell == Shell::powershell ? text("$env:{}", name)
                           : shell == Shell::cmd      ? text("%{}%", name)
                           : shell == Shell::fish     ? text("${}", name)
                                                      : text("\"${}\"", name);
  return set_to_list(shell, name, {path_value(*this, folder), rest});
}

std::string ShellSyntax::together(const std::vector<std::string>& settings) const {
  if (shell != Shell::sh) return sequence(settings);
  return "export " + join(mapped(settings, [](const std::string& each) { return after(each, " ", ""); }), " ");
}

std::string ShellSyntax::sequence(const std::vector<std::string>& commands) const {
  return join(commands, shell == Shell::cmd ? " & " : "; ");
}

std::string ShellSyntax::and_then(const std::string& first, const std::string& second) const {
  // Windows PowerShell 5 has no &&.
  return shell == Shell::powershell ? text("{}; if ($?) {{ {} }}", first, second) : text("{} && {}", first, second);
}

std::string ShellSyntax::with_own_comment(const std::string& line) const {
  if (shell != Shell::cmd) return line;
  bool in_quotes = false;
  for (std::size_t at = 0; at < line.size(); ++at) {
    if (!in_quotes && line[at] == '^') {
      ++at;
    } else if (line[at] == '"') {
      in_quotes = !in_quotes;
    } else if (!in_quotes && line[at] == '#') {
      const std::string_view command = trim(std::string_view(line).substr(0, at));
      // cmd expands variables even in a remark.
      std::string remark;
      for (const char character : line.substr(at + 1)) remark.append(character == '%' ? 2 : 1, character);
      return text("{}{}rem{}", command, command.empty() ? "" : " & ", remark);
    }
  }
  return line;
}

}  // namespace gpuarch
