#pragma once

#include <string>
#include <vector>

#include "gpuarch/machine.hpp"
#include "probe/probe.hpp"

namespace gpuarch::probe {

/// Every compiler of a kind, with its version and targets.
std::vector<Compiler> compilers(CompilerKind kind, const Options& options);

/// Every compiler, with its default targets too.
std::vector<Compiler> all_compilers(const Options& options);

/// The compiler that a user named by path or by name. Throws bad input if it is none.
Compiler named_compiler(const std::string& name, const Options& options);

}  // namespace gpuarch::probe
