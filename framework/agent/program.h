// A user's command, made runnable inside a sandbox.
#pragma once

#include "qa/process.h"

namespace qa {

struct UsersProgram {
  std::vector<std::string> command;
  Variables environment;
  std::filesystem::path directory;  // Where it starts; empty for where the agent starts it.
};

// Makes what the program and its arguments need readable, and masks their secrets. In the result,
// the first word is a full path, and the PATH has its interpreter. A bare name is looked up on the
// sandbox's PATH, and then on the caller's. Throws InputError, naming `what`, if there is no
// program.
UsersProgram ShowProgram(const Sandbox& sandbox, Processes& processes, const std::string& what,
                         UsersProgram program);

// Throws InputError unless there is a SKILL.md in or below it.
void CheckSkillFolder(const std::filesystem::path& folder);

// Throws InputError if the plugin or extension at `path` is an empty file, or a directory with no
// content. Placeholders such as .gitkeep, and a submodule's .git, are no content.
void RejectEmptyPlugin(const std::filesystem::path& path);

// The first word that is named like a script, such as the server.py of `uv run server.py`.
std::optional<std::string> ScriptIn(const std::vector<std::string>& command);

}  // namespace qa
