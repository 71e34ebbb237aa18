#include <utility>

#include <fmt/core.h>

#include "base/pattern.h"
#include "base/schema.h"
#include "base/text.h"
#include "drivers/command/command.h"
#include "schemas/command-driver.schema.h"

namespace qa::command {
namespace {

// Picks one kind of text, such as the answer, out of what the program prints.
class Finder {
 public:
  Finder(const Json& options, const std::string& name) {
    const Json& finder = At(options, "/" + name);
    if (finder.is_null()) return;
    pointer_ = TextAt(finder, "/pointer");
    where_ = finder.value("where", Json());
    if (finder.contains("pattern")) pattern_.emplace(TextAt(finder, "/pattern"));
    if (pointer_.empty() == !pattern_ || (pattern_ && !where_.is_null()))
      throw InputError(fmt::format(
          R"(at /driver_options/{}: give "pointer", perhaps with "where", or else "pattern")",
          name));
  }

  bool is_set() const { return pattern_ || !pointer_.empty(); }
  bool found_any() const { return found_any_; }

  std::optional<std::string> find(const Frame& frame) {
    std::optional<std::string> text;
    if (pattern_) {
      if (const std::optional<Match> match = pattern_->find(frame.text)) text = match->value();
    } else if (is_set() && (where_.is_null() || Fits(frame.json, where_))) {
      const Json& value = At(frame.json, pointer_);
      if (!value.is_null() && value != false && value != Json(""))
        text = value.is_string() ? TextAt(value, "") : Dump(value);
    }
    found_any_ = found_any_ || text;
    return text;
  }

 private:
  std::string pointer_;
  Json where_;
  std::optional<Pattern> pattern_;
  bool found_any_ = false;
};

class Output : public Protocol {
 public:
  explicit Output(const Json& options)
      : session_finder_(options, "session"),
        answer_finder_(options, "answer"),
        error_finder_(options, "error"),
        in_pieces_(At(options, "/answer/pieces") == true) {}

  void receive(const Frame& frame, Translation& out) override {
    all_.append(frame.text).push_back('\n');
    search(frame, true, out);
  }

  void end(const Exit& exit, std::string_view standard_error, Translation& out) override {
    end_reply(out);
    // A value may span lines.
    const bool had_answer = answer_finder_.found_any();
    search({all_, whole_output()}, !had_answer, out);
    search({standard_error, Json()}, false, out);
    end_reply(out);
    all_.erase(all_.find_last_not_of("\r\n") + 1);
    if (!answer_finder_.is_set() && !all_.empty())
      out.events.push_back({session_, event::Reply{all_}});
    const bool completed = exit.succeeded() && !error_finder_.found_any();
    if (!completed && error_.empty()) error_ = Trimmed(standard_error);
    out.events.push_back({session_, event::TurnEnded{completed, error_}});
  }

 private:
  Json whole_output() const {
    try {
      return ParseJson(all_, "stdout");
    } catch (const InputError&) {
      return {};
    }
  }

  void search(const Frame& frame, bool for_answer, Translation& out) {
    if (session_.empty()) {
      session_ = session_finder_.find(frame).value_or("");
      if (!session_.empty()) out.events.push_back({session_, event::SessionOpened{}});
    }
    if (error_.empty()) error_ = error_finder_.find(frame).value_or("");
    if (!for_answer) return;
    const std::optional<std::string> text = answer_finder_.find(frame);
    reply_ += text.value_or("");
    if (!text || !in_pieces_) end_reply(out);
  }

  void end_reply(Translation& out) {
    if (!reply_.empty()) out.events.push_back({session_, event::Reply{std::exchange(reply_, "")}});
  }

  Finder session_finder_;
  Finder answer_finder_;
  Finder error_finder_;
  bool in_pieces_;
  std::string reply_;
  std::string all_;
  std::string session_;
  std::string error_;
};

class CommandDriver : public Driver {
 public:
  Features features(const Json& options) const override {
    if (options.empty()) return {};
    static const JsonSchema kSchema(Json::parse(kCommandDriverSchema));
    if (const std::string misfit = kSchema.misfit(options, "/driver_options"); !misfit.empty())
      throw InputError(misfit);
    std::ignore = Output(options);
    return options.contains("session") ? Features{Feature::kResume} : Features();
  }

  std::unique_ptr<Protocol> open(const Link& link) const override {
    return std::make_unique<Output>(link.options);
  }
};

}  // namespace

std::shared_ptr<const Driver> MakeDriver() { return std::make_shared<CommandDriver>(); }

}  // namespace qa::command
