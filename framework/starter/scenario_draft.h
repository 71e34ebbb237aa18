// A YAML scenario that is put together from what happened in a conversation.
#pragma once

#include <map>
#include <optional>
#include <string>
#include <vector>

#include "starter/portable_call.h"

namespace qa {

// The project starts out empty, so each file that the conversation found there is made up: it
// holds a token, and every text that an edit was to replace.
class ScenarioDraft {
 public:
  // Texts hold no placeholder of their own: ${ is escaped.
  void prompt(const std::string& text);
  void reply(const std::string& text);
  // A path is relative to the project. Returns why the call was left out, or nothing.
  std::string call(const PortableCall& call, const std::string& result);

  bool empty() const { return turns_.empty(); }
  void end_turn();
  std::string yaml(const std::string& name, const std::vector<std::string>& more_notes);
  // What the draft itself had to leave out or make up.
  std::vector<std::string> notes() const;

 private:
  struct TurnDraft {
    std::string prompt;
    std::vector<std::string> steps;
    std::optional<std::string> answer;
  };
  struct FileDraft {
    std::string seed;                    // Empty for a file that the model wrote first.
    std::optional<std::string> content;  // Unknown once a command may have changed it.
    std::string token;
    std::vector<std::string> replaced;
    bool changed = false;

    bool is_seeded() const { return !seed.empty() && content.value_or("").starts_with(token); }
  };

  void shell(const std::string& command, const std::string& result);
  void read(const std::string& path);
  std::string edit(const Json& values);
  FileDraft& found_file(const std::string& path);
  void add_step(const std::string& step);

  std::vector<TurnDraft> turns_;
  std::map<std::string, FileDraft> files_;
  std::vector<std::string> witnesses_;
  std::string commands_;  // Those so far that may have changed a file.
  int results_ = 0;
  int remarks_ = 0;
  int made_up_answers_ = 0;
};

}  // namespace qa
