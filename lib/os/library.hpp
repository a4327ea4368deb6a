#pragma once

#include <string>

namespace gpuarch::os {

/// A shared library loaded at run time. It is never unloaded, as drivers do not expect to be.
class Library {
 public:
  /// Looks for a bare name in the loader's own order. On Windows, where that has the working folder, it takes a path
  /// alone.
  explicit Library(const std::string& name);

  bool loaded() const { return handle_ != nullptr; }
  /// Why a library that is there did not load. Empty if it loaded or is not there.
  const std::string& error() const { return error_; }
  /// Where the loader found it.
  std::string path() const;

  /// Null if the library lacks it.
  template <class Function>
  Function* find(const char* symbol) const {
    return reinterpret_cast<Function*>(address_of(symbol));
  }

 private:
  void* address_of(const char* symbol) const;

  void* handle_;
  std::string error_;
};

}  // namespace gpuarch::os
