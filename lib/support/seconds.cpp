#include "support/seconds.hpp"

#include <cstdlib>

#include "gpuarch/error.hpp"
#include "support/format.hpp"
#include "support/quote.hpp"
#include "support/strings.hpp"

namespace gpuarch {

double parse_seconds(std::string_view given, std::string_view source) {
  std::string_view number = trim(given);
  consume_suffix(number, "s");
  // Not from_chars, which would make every run load libm.
  const std::string digits(number);
  char* end = nullptr;
  const double seconds = std::strtod(digits.c_str(), &end);
  if (*end == '\0' && seconds > 0) return seconds;
  throw Error(Failure::bad_input, text("{}: {} is not a positive number of seconds", source, excerpt(given)));
}

}  // namespace gpuarch
