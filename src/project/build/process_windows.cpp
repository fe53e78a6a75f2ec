#include <windows.h>

#include <cwchar>
#include <mutex>
#include <system_error>
#include <utility>

#include "base/paths.hpp"
#include "project/build/process.hpp"

namespace vitrine::project {
namespace {

std::wstring wide_text(const std::string& utf8) { return detail::native_path(utf8).native(); }

// By the rules with which the C runtime splits a command line again.
std::wstring command_line(const std::vector<std::string>& command) {
  std::wstring line;
  for (const std::string& word : command) {
    line += line.empty() ? L"\"" : L" \"";
    std::size_t backslashes = 0;
    for (const wchar_t letter : wide_text(word)) {
      if (letter == L'"') line.append(backslashes + 1, L'\\');
      backslashes = letter == L'\\' ? backslashes + 1 : 0;
      line += letter;
    }
    line.append(backslashes, L'\\');
    line += L'"';
  }
  return line;
}

std::wstring environment_block(const ProcessOptions& options) {
  std::wstring block;
  wchar_t* const inherited = GetEnvironmentStringsW();
  for (const wchar_t* entry = inherited; *entry != 0; entry += std::wcslen(entry) + 1) {
    bool replaced = false;
    for (const auto& variable : options.environment) {
      const std::wstring start = wide_text(variable.first + '=');
      replaced = replaced || _wcsnicmp(entry, start.c_str(), start.size()) == 0;
    }
    if (!replaced) block.append(entry).push_back(0);
  }
  FreeEnvironmentStringsW(inherited);
  for (const auto& [name, value] : options.environment) {
    block.append(wide_text(name + '=' + value)).push_back(0);
  }
  return block;
}

Error last_windows_error() {
  return {std::system_category().message(static_cast<int>(GetLastError()))};
}

class WindowsProcess final : public NativeProcess {
 public:
  ~WindowsProcess() override {
    if (process_.hProcess != nullptr && !end()) {
      TerminateJobObject(job_, 1);
      TerminateProcess(process_.hProcess, 1);
      WaitForSingleObject(process_.hProcess, INFINITE);
    }
    for (HANDLE handle :
         {ours_[0], ours_[1], ours_[2], process_.hProcess, process_.hThread, job_}) {
      if (handle != nullptr) CloseHandle(handle);
    }
  }

  Status spawn(const ProcessOptions& options) {
    // A child inherits every inheritable handle, so two must not start at once.
    static std::mutex one_at_a_time;
    const std::lock_guard lock(one_at_a_time);
    std::array<HANDLE, 3> theirs{};
    bool done = CreatePipe(&theirs[0], &ours_[0], nullptr, 0) &&
                CreatePipe(&ours_[1], &theirs[1], nullptr, 1 << 16) &&
                CreatePipe(&ours_[2], &theirs[2], nullptr, 1 << 16);
    for (HANDLE handle : theirs) {
      done = done && SetHandleInformation(handle, HANDLE_FLAG_INHERIT, HANDLE_FLAG_INHERIT);
    }
    STARTUPINFOW startup{};
    startup.cb = sizeof startup;
    startup.dwFlags = STARTF_USESTDHANDLES;
    startup.hStdInput = theirs[0];
    startup.hStdOutput = theirs[1];
    startup.hStdError = theirs[2];
    done = done &&
           CreateProcessW(nullptr, command_line(options.command).data(), nullptr, nullptr, TRUE,
                          CREATE_SUSPENDED | CREATE_UNICODE_ENVIRONMENT | CREATE_NO_WINDOW,
                          environment_block(options).data(), nullptr, &startup, &process_);
    const Error error = last_windows_error();
    for (HANDLE handle : theirs) {
      if (handle != nullptr) CloseHandle(handle);
    }
    if (!done) return error;
    CloseHandle(std::exchange(ours_[0], nullptr));

    job_ = CreateJobObjectW(nullptr, nullptr);
    AssignProcessToJobObject(job_, process_.hProcess);
    ResumeThread(process_.hThread);
    return {};
  }

  [[nodiscard]] std::uint64_t id() const override { return process_.dwProcessId; }

  // Anonymous pipes cannot be waited for.
  bool read(Output& output, std::chrono::milliseconds patience) override {
    bool any = false;
    for (std::size_t stream = 0; stream < output.size(); ++stream) {
      DWORD count = 0;
      if (!PeekNamedPipe(ours_[stream + 1], nullptr, 0, nullptr, &count, nullptr) || count == 0) {
        continue;
      }
      std::string bytes(count, '\0');
      if (!ReadFile(ours_[stream + 1], bytes.data(), count, &count, nullptr)) continue;
      output[stream].append(bytes, 0, count);
      any = true;
    }
    if (!any) WaitForSingleObject(process_.hProcess, static_cast<DWORD>(patience.count()));
    return any;
  }

  std::optional<ProcessEnd> end() override {
    if (WaitForSingleObject(process_.hProcess, 0) != WAIT_OBJECT_0) return std::nullopt;
    DWORD status = 0;
    GetExitCodeProcess(process_.hProcess, &status);
    return ProcessEnd{.status = static_cast<int>(status)};
  }

 private:
  std::array<HANDLE, 3> ours_{};
  PROCESS_INFORMATION process_{};
  HANDLE job_ = nullptr;
};

}  // namespace

Result<std::unique_ptr<NativeProcess>> NativeProcess::start(const ProcessOptions& options) {
  auto process = std::make_unique<WindowsProcess>();
  if (const Status spawned = process->spawn(options); !spawned) return spawned.error();
  return std::unique_ptr<NativeProcess>(std::move(process));
}

}  // namespace vitrine::project
