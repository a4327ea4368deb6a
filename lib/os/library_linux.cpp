#include "os/library.hpp"

#include <dlfcn.h>
#include <link.h>

namespace gpuarch::os {

Library::Library(const std::string& name) : handle_(::dlopen(name.c_str(), RTLD_LAZY | RTLD_LOCAL)) {
  if (loaded()) return;
  // A missing dependency gives the same words, but starts with the dependency's name.
  const std::string message = ::dlerror();
  const bool absent = message.starts_with(name + ": cannot open shared object file: No") ||
                      message.starts_with(name + ": wrong ELF class");
  if (!absent) error_ = message;
}

std::string Library::path() const {
  const link_map* map = nullptr;
  return ::dlinfo(handle_, RTLD_DI_LINKMAP, static_cast<void*>(&map)) == 0 ? map->l_name : "";
}

void* Library::address_of(const char* symbol) const { return ::dlsym(handle_, symbol); }

}  // namespace gpuarch::os
