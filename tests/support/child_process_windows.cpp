#include "support/child_process.hpp"

#include <fcntl.h>
#include <io.h>
#include <windows.h>

#include <array>
#include <cstdlib>

namespace vitrine::test {
namespace {

std::wstring wide(const std::string& text) {
  std::wstring result(text.size(), L'\0');
  const int size = static_cast<int>(text.size());
  result.resize(static_cast<std::size_t>(
      MultiByteToWideChar(CP_UTF8, 0, text.data(), size, result.data(), size)));
  return result;
}

// Backslashes count double where a quote follows them.
std::wstring command_line(const std::vector<std::string>& command) {
  std::string line;
  for (const std::string& word : command) {
    line += line.empty() ? "\"" : " \"";
    std::size_t backslashes = 0;
    for (const char letter : word) {
      if (letter == '"') line.append(backslashes + 1, '\\');
      backslashes = letter == '\\' ? backslashes + 1 : 0;
      line += letter;
    }
    line.append(backslashes, '\\').append("\"");
  }
  return wide(line);
}

std::wstring environment_block(const ProcessOptions& options) {
  std::map<std::wstring, std::wstring> variables;
  wchar_t* const own = GetEnvironmentStringsW();
  for (std::wstring_view entry = own; !entry.empty(); entry = entry.data() + entry.size() + 1) {
    const std::size_t equals = entry.find(L'=', 1);
    variables.emplace(entry.substr(0, equals), entry.substr(equals + 1));
  }
  FreeEnvironmentStringsW(own);
  for (const auto& [name, value] : options.environment) {
    variables.erase(wide(name));
    if (value) variables.emplace(wide(name), wide(*value));
  }
  std::wstring block;
  for (const auto& [name, value] : variables) block += name + L'=' + value + L'\0';
  return block;
}

std::array<int, 2> make_pipe() {
  std::array<int, 2> ends{};
  if (_pipe(ends.data(), 1 << 16, _O_BINARY | _O_NOINHERIT) != 0) std::abort();
  return ends;
}

HANDLE for_the_child(int end) {
  const auto handle = reinterpret_cast<HANDLE>(_get_osfhandle(end));
  SetHandleInformation(handle, HANDLE_FLAG_INHERIT, HANDLE_FLAG_INHERIT);
  return handle;
}

}  // namespace

ChildProcess::ChildProcess(const std::vector<std::string>& command, const ProcessOptions& options) {
  // A program that starts meanwhile would inherit these pipes, and keep them open.
  static std::mutex starting;
  const std::lock_guard lock(starting);
  const auto in = make_pipe();
  const auto out = make_pipe();
  const auto err = make_pipe();
  STARTUPINFOW startup{};
  startup.cb = sizeof startup;
  startup.dwFlags = STARTF_USESTDHANDLES;
  startup.hStdInput = for_the_child(in[0]);
  startup.hStdOutput = for_the_child(out[1]);
  startup.hStdError = for_the_child(err[1]);

  const std::wstring directory = wide(options.directory);
  PROCESS_INFORMATION started{};
  if (CreateProcessW(nullptr, command_line(command).data(), nullptr, nullptr, TRUE,
                     CREATE_UNICODE_ENVIRONMENT, environment_block(options).data(),
                     directory.empty() ? nullptr : directory.c_str(), &startup, &started)) {
    CloseHandle(started.hThread);
    process_.reset(started.hProcess, CloseHandle);
    pid_ = static_cast<int>(started.dwProcessId);
  } else {
    status_ = 127;
  }
  for (const int end : {in[0], out[1], err[1]}) _close(end);
  input_ = in[1];
  collector_ = std::thread([this, out, err] { collect(out[0], err[0]); });
}

// Windows cannot poll pipes, so each has a thread. Lines end as they do elsewhere.
void ChildProcess::collect(int out, int err) {
  const auto drain = [this](int stream, std::string& text) {
    std::array<char, 16384> buffer{};
    for (int count = 0; (count = _read(stream, buffer.data(), 16384)) > 0;) {
      const std::lock_guard lock(mutex_);
      for (const char letter : std::string_view(buffer.data(), static_cast<std::size_t>(count))) {
        if (letter == '\n' && text.ends_with('\r')) text.pop_back();
        text += letter;
      }
      changed_.notify_all();
    }
    _close(stream);
  };
  std::thread errors([&] { drain(err, err_); });
  drain(out, out_);
  errors.join();
  const std::lock_guard lock(mutex_);
  closed_ = true;
  changed_.notify_all();
}

bool ChildProcess::running() {
  DWORD code = 0;
  if (!status_ && WaitForSingleObject(process_.get(), 0) == WAIT_OBJECT_0 &&
      GetExitCodeProcess(process_.get(), &code)) {
    status_ = static_cast<int>(code);
  }
  return !status_;
}

void ChildProcess::kill() {
  if (running()) TerminateProcess(process_.get(), 128 + 9);
}

void ChildProcess::write_input(std::string_view text) {
  _write(input_, text.data(), static_cast<unsigned>(text.size()));
}

void ChildProcess::close_input() {
  if (input_ >= 0) _close(input_);
  input_ = -1;
}

}  // namespace vitrine::test
