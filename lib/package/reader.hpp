#pragma once
// Hands each file of a folder or archive to the reader of its kind.

#include <cstdint>
#include <functional>
#include <string>
#include <string_view>
#include <vector>

#include "binary/reading.hpp"
#include "package/listing.hpp"

namespace gpuarch::package {

/// Reads a file that the user named. Throws one of the faults if it cannot; a package's members only get a `problem`.
std::vector<Inspection> read_named(const std::string& path, const binary::Bytes& bytes, const binary::Reading& reading);

/// Whether `read_member` would look past the head, which is `binary::head_size` bytes.
bool needs_reading(std::string_view path, std::string_view head);

/// What a member holds; nothing if it is of no format of ours. Throws one of the faults.
Listing read_member(const std::string& path, std::string_view head, const binary::Bytes& bytes,
                    const binary::Reading& reading);

/// What the function gives, or a problem at the path if the member is damaged.
Listing or_problem(const std::string& path, std::uint64_t size, const std::function<Listing()>& read);

}  // namespace gpuarch::package
