#include <windows.h>
// It needs the former.
#include <tlhelp32.h>

#include <cwchar>
#include <map>
#include <string>

#include "os/users_shell.hpp"

namespace gpuarch::os {

Shell users_shell() {
  constexpr std::pair<const wchar_t*, Shell> known[] = {{L"powershell.exe", Shell::powershell},
                                                        {L"pwsh.exe", Shell::powershell},
                                                        {L"cmd.exe", Shell::cmd},
                                                        {L"bash.exe", Shell::sh},
                                                        {L"sh.exe", Shell::sh},
                                                        {L"zsh.exe", Shell::sh},
                                                        {L"fish.exe", Shell::fish}};
  std::map<DWORD, PROCESSENTRY32W> processes;
  if (HANDLE list = CreateToolhelp32Snapshot(TH32CS_SNAPPROCESS, 0); list != INVALID_HANDLE_VALUE) {
    PROCESSENTRY32W entry{};
    entry.dwSize = sizeof entry;
    for (BOOL found = Process32FirstW(list, &entry); found != 0; found = Process32NextW(list, &entry))
      processes[entry.th32ProcessID] = entry;
    CloseHandle(list);
  }
  // Each is taken out as it is visited, since a reused process id can close a loop.
  for (auto each = processes.extract(GetCurrentProcessId()); each;
       each = processes.extract(each.mapped().th32ParentProcessID)) {
    for (const auto& [program, shell] : known) {
      if (_wcsicmp(each.mapped().szExeFile, program) == 0) return shell;
    }
  }
  return Shell::powershell;
}

}  // namespace gpuarch::os
