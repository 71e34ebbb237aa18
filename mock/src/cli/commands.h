// The subcommands of qa-mock. Each returns the exit code, and throws on bad input.
#pragma once

#include <string>
#include <vector>

namespace qa::mock {

enum ExitCode { kClean = 0, kViolated = 1, kInconclusive = 3, kBadInput = 4 };

struct Listening {
  std::string address = "127.0.0.1";
  int port = 0;
  std::string journal;  // A file to append to.
  bool chat = false;
  int telegram_port = 0;
};

int ServeScript(const std::string& script, const Listening& listening);
int ServeCassette(const std::string& cassette, const Listening& listening);
int RecordCassette(const std::string& cassette, const std::string& upstream_url,
                   const Listening& listening);
int ValidateScript(const std::string& script, const std::string& journal);
int ListRules();
int CheckToolFile(const std::string& file, const std::vector<std::string>& waived);

}  // namespace qa::mock
