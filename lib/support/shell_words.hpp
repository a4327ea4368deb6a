#pragma once

#include <string>
#include <string_view>
#include <vector>

namespace gpuarch {

/// The words of a command as a POSIX shell splits them. Nothing is expanded. `typed`, if given, gets each word as it
/// stands in the command, with its quotes.
std::vector<std::string> shell_words(std::string_view command, std::vector<std::string_view>* typed = nullptr);

/// As a Windows program splits them: a backslash is a folder separator, unless backslashes lead up to a quote.
std::vector<std::string> windows_words(std::string_view command);

}  // namespace gpuarch
