#pragma once

namespace gpuarch {

/// What reads the lines that we print. `cmd`'s are lines of a batch file.
enum class Shell { sh, fish, github, dotenv, powershell, cmd };

}  // namespace gpuarch
