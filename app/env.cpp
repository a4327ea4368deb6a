#include "gpuarch/variables.hpp"
#include "json_answer.hpp"
#include "options.hpp"

namespace gpuarch::app {
namespace {

std::vector<std::string> shells() { return {"sh", "fish", "github", "dotenv"}; }

constexpr Option for_shell{"--shell", "SHELL", "sh (the default), fish, github (for $GITHUB_ENV) or dotenv",
                           Completes::choices, shells};
constexpr Option for_tools{"--for",        "TOOL", "Print the variables of these tools alone", Completes::choices,
                           choices::tools, true};

Answer run_env(const Arguments& arguments, Notes& notes) {
  const Shell chosen = arguments.choice<Shell>(for_shell).value_or(Shell::sh);
  const std::vector<Variable> variables = env(request_of(arguments, notes), arguments.items(for_tools)).value;
  if (!arguments.has(option::json)) {
    return {join(mapped(variables, [&](const Variable& variable) { return assignment(variable, chosen); }), "\n") +
            "\n"};
  }
  Json values = Json::object();
  for (const Variable& variable : variables) values[variable.name] = variable.value;
  return {json_text({{"variables", values}}, notes)};
}

}  // namespace

Command env_command() {
  using namespace option;
  return {"env",
          "Print every common architecture variable, to be evaluated",
          "Prints the variables from which build tools read their targets. A tool that cannot express the targets is "
          "left out with a warning. Check the status before evaluating: eval goes on "
          "after a failure.",
          {targets, for_shell, for_tools, device, backend, fallback, variant, ptx, strict, minimal, keep, compiler,
           cuda, rocm, driver},
          {"vars=$(gpuarch env) && eval \"$vars\"", "gpuarch env --shell github a100 h100 >> \"$GITHUB_ENV\"",
           "gpuarch env --for torch,cmake --shell dotenv > .env"},
          run_env};
}

}  // namespace gpuarch::app
