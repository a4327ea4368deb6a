#pragma once
// Finds a vendor's error in a line, by its text, its name or its number.

#include <string_view>
#include <vector>

#include "doctor/log/patterns.hpp"
#include "doctor/log/terms.hpp"

namespace gpuarch::doctor {

/// Null if there is none. Spaces, punctuation and case do not matter.
const VendorError* error_in(const std::vector<Term>& terms, std::string_view lowered);

/// Null for an error that says nothing of targets or versions.
const ErrorMeaning* meaning_of(const VendorError& error);

}  // namespace gpuarch::doctor
