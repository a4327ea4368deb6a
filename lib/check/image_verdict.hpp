#pragma once

#include "check/input_verdict.hpp"

namespace gpuarch::judging {

/// As `judge_input`, with what a container changes: it has the image's variables, it may bring a newer driver library,
/// and the container runtime may refuse to start it.
InputAssessment judge_in_container(const Installation& installation, Destination destination);

}  // namespace gpuarch::judging
