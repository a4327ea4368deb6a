#include "binary/reader.hpp"

#include <algorithm>
#include <iterator>

#include "binary/faults.hpp"
#include "binary/formats.hpp"
#include "binary/zip_member.hpp"

namespace gpuarch::binary {
namespace {

using Reports = std::vector<FileReport>;

Reports read_zip(const std::string& path, const Bytes& bytes, const Reading& reading);

Reports read_any(const std::string& path, const Bytes& bytes, Signature signature, const Reading& reading) {
  if (signature == Signature::zip) return read_zip(path, bytes, reading);
  Reports reports = {read_binary(bytes, signature, reading)};
  reports.front().path = path;
  return reports;
}

Reports problem(const std::string& path, std::uint64_t size, const std::string& cause) {
  return {{.path = path, .size = size, .problem = cause}};
}

Reports read_member(const std::string& path, const Bytes& zip, const ZipMember& member, const Reading& reading) {
  if (!member.problem.empty()) return problem(path, member.size, member.problem);
  try {
    const std::string head = member_head(zip, member, head_size(member.name), reading.budget);
    const Signature signature = signature_of(head);
    if (signature == Signature::none) {
      reject_if_named_as_binary(member.name, head);
      return {};
    }
    MemberSource source(zip, member, reading.budget);
    Reports reports = read_any(path, {source, member.size}, signature, reading);
    source.verify();
    return reports;
  } catch (const Malformed& fault) {
    return problem(path, member.size, fault.what());
  } catch (const Unreadable& fault) {
    return problem(path, member.size, fault.what());
  }
}

Reports read_zip(const std::string& path, const Bytes& bytes, const Reading& reading) {
  const Reading inside = reading.inside();
  std::vector<ZipMember> members = list_zip(bytes, reading.budget);
  if (bytes.random_access()) {
    // One thread must inflate a member from start to end, so the largest goes first.
    std::sort(members.begin(), members.end(), [](const auto& a, const auto& b) { return a.size > b.size; });
  }
  std::vector<Reports> each(members.size());
  reading.workers.for_each(members.size(), bytes.random_access(), [&](std::size_t index) {
    each[index] = read_member(path + "!/" + members[index].name, bytes, members[index], inside);
  });
  Reports reports;
  for (Reports& some : each) std::move(some.begin(), some.end(), std::back_inserter(reports));
  return reports;
}

}  // namespace

Inspection read_named(const std::string& path, const Bytes& bytes, const Reading& reading) {
  if (bytes.size() == 0) throw Malformed("it is empty");
  const Signature signature = signature_of(bytes.head(head_size(path)));
  return {path, signature == Signature::zip ? InputKind::archive : InputKind::file,
          read_any(path, bytes, signature, reading)};
}

std::vector<FileReport> read_found(const std::string& path, const Bytes& bytes, const Reading& reading) {
  const std::string head = bytes.head(head_size(path));
  const Signature signature = signature_of(head);
  if (signature != Signature::none) return read_any(path, bytes, signature, reading);
  reject_if_named_as_binary(path, head);
  return {};
}

}  // namespace gpuarch::binary
