#include "script/step.h"

#include <stdexcept>

#include <fmt/core.h>

#include "base/text.h"

namespace qa::mock {
namespace {

template <typename Member, typename Value>
Step With(const Step& step, Member Step::Data::*member, Value value) {
  Step::Data data = step.data();
  data.*member = std::move(value);
  return Step(std::move(data));
}

template <typename Member, typename Value>
Step With(const Step& step, Member Reply::*member, Value value) {
  Step::Data data = step.data();
  data.reply.*member = std::move(value);
  return Step(std::move(data));
}

// Content adds up. Of two modifiers of one kind, the outer step's stays.
void Absorb(Step::Data& outer, const Step::Data& inner) {
  const auto fill = [](auto& slot, const auto& value) {
    if (!slot) slot = value;
  };
  Reply& reply = outer.reply;
  reply.reasoning += inner.reply.reasoning;
  reply.text += inner.reply.text;
  reply.calls.insert(reply.calls.end(), inner.reply.calls.begin(), inner.reply.calls.end());
  outer.headers.insert(outer.headers.end(), inner.headers.begin(), inner.headers.end());
  outer.delay += inner.delay;
  fill(reply.usage, inner.reply.usage);
  fill(reply.finish, inner.reply.finish);
  fill(outer.failure, inner.failure);
  fill(outer.relay, inner.relay);
  fill(outer.after, inner.after);
  fill(outer.paused_at, inner.paused_at);
  fill(outer.fault, inner.fault);
  if (!outer.until) outer.most = inner.most;
  fill(outer.until, inner.until);
  fill(outer.repeated, inner.repeated);
  fill(outer.unchecked, inner.unchecked);
}

std::optional<Step::Data> NextOf(Talk& talk, const Request& request) {
  std::optional<Step::Data> reply = Continue(talk.inner, request);
  while (!reply) {
    const std::optional<Step> step = talk.next(request, talk.replies);
    if (!step) return std::nullopt;
    if (++talk.replies > kMostReplies) {
      throw OffScript(
          Violation::Kind::kEndlessLoop,
          fmt::format("a dialogue has not ended after {} replies; the next would be: {}",
                      kMostReplies, Describe(step->data())));
    }
    reply = Resolve(*step, request, talk.inner);
  }
  reply->unchecked = reply->unchecked || talk.unchecked;
  return reply;
}

}  // namespace

Step::Step(Data data) : data_(std::make_shared<const Data>(std::move(data))) {}

Step Step::after(Gate& gate) const { return With(*this, &Data::after, &gate); }
Step Step::paused_at(Gate& gate) const { return With(*this, &Data::paused_at, &gate); }
Step Step::delayed(std::chrono::milliseconds delay) const {
  return With(*this, &Data::delay, delay);
}
Step Step::with_reasoning(std::string text) const {
  return With(*this, &Reply::reasoning, std::move(text));
}
Step Step::with_finish(Finish finish) const { return With(*this, &Reply::finish, finish); }
Step Step::with_usage(Usage usage) const { return With(*this, &Reply::usage, usage); }
Step Step::with_fault(Fault fault) const { return With(*this, &Data::fault, fault); }
Step Step::repeated() const { return With(*this, &Data::repeated, true); }
Step Step::until(Matcher condition, int most) const {
  if (most < 1)
    throw std::invalid_argument(fmt::format("until() needs room for a reply, not {}", most));
  return With(With(*this, &Data::most, most), &Data::until, std::move(condition));
}
Step Step::optional() const { return With(*this, &Data::optional, true); }
Step Step::unchecked() const { return With(*this, &Data::unchecked, true); }

Step Step::with_header(std::string name, std::string value) const {
  constexpr std::size_t kLongestHeader = 8192;
  if (name.empty() || name.find_first_of(": \t\r\n") != std::string::npos ||
      value.find_first_of("\r\n") != std::string::npos ||
      name.size() + value.size() > kLongestHeader) {
    throw std::invalid_argument(
        fmt::format("the header {} needs a plain name and a one-line value, {} bytes at most",
                    Dump(Excerpt(name)), kLongestHeader));
  }
  Headers headers = data_->headers;
  headers.emplace_back(std::move(name), std::move(value));
  return With(*this, &Data::headers, std::move(headers));
}

Step Say(std::string text) { return Step({.reply = {.text = std::move(text)}}); }

Step Call(std::string name, Json arguments) {
  return Call(ToolCall{.name = std::move(name), .arguments = std::move(arguments)});
}

Step Call(ToolCall call) {
  // This is what `{}` makes.
  if (call.arguments.is_null()) call.arguments = Json::object();
  return Step({.reply = {.calls = {std::move(call)}}});
}

Step Batch(const std::vector<Step>& steps) { return Step({.parts = steps}); }

Step HttpError(int status, std::string message, Json body) {
  if (status < 400 || status > 599) {
    throw std::invalid_argument(fmt::format("an error's status is 400 to 599, not {}", status));
  }
  return Step({.failure = Failure{status, std::move(message), std::move(body)}});
}

Step Compute(std::function<Step(const Request&)> make) {
  return Step({.compute = std::move(make)});
}

Step Dialogue(NextReply next) { return Step({.dialogue = std::move(next)}); }

std::optional<Step::Data> Resolve(const Step& step, const Request& request,
                                  std::vector<Talk>& talks) {
  Step::Data flat = step.data();
  const std::size_t earlier = talks.size();
  std::vector<Step> parts = std::exchange(flat.parts, {});
  if (const auto make = std::exchange(flat.compute, nullptr)) parts.push_back(make(request));
  bool answers = parts.empty() && !flat.dialogue;
  const auto absorb = [&](const std::optional<Step::Data>& inner) {
    if (inner) Absorb(flat, *inner);
    answers = answers || inner;
    return inner.has_value();
  };
  if (Talk talk = {std::exchange(flat.dialogue, nullptr)};
      talk.next && absorb(NextOf(talk, request))) {
    talks.push_back(std::move(talk));
  }
  for (const Step& part : parts) absorb(Resolve(part, request, talks));
  for (std::size_t index = earlier; index < talks.size(); ++index) {
    talks[index].unchecked = talks[index].unchecked || step.data().unchecked;
  }
  return answers ? std::optional(std::move(flat)) : std::nullopt;
}

std::optional<Step::Data> Continue(std::vector<Talk>& talks, const Request& request) {
  std::optional<Step::Data> all;
  for (auto talk = talks.begin(); talk != talks.end();) {
    const std::optional<Step::Data> reply = NextOf(*talk, request);
    if (reply) Absorb(all ? *all : all.emplace(), *reply);
    talk = reply ? talk + 1 : talks.erase(talk);
  }
  return all;
}

std::string Describe(const Step::Data& step) {
  constexpr std::size_t kLength = 120;
  if (step.compute) return "a computed step";
  if (step.dialogue) return "a dialogue";
  if (step.relay) return "what the upstream answers";
  if (step.failure) {
    return fmt::format("HTTP {} {}", step.failure->status,
                       Dump(Excerpt(step.failure->message, kLength)));
  }
  std::vector<std::string> parts;
  parts.reserve(1 + step.reply.calls.size() + step.parts.size());
  if (!step.reply.text.empty()) parts.push_back("say " + Dump(Excerpt(step.reply.text, kLength)));
  for (const ToolCall& call : step.reply.calls) {
    parts.push_back(fmt::format("call {} {}", FullName(call.name_space, call.name),
                                Excerpt(Dump(call.arguments), kLength)));
  }
  for (const Step& part : step.parts) parts.push_back(Describe(part.data()));
  return parts.empty() ? "say nothing" : Listed(parts);
}

std::string FullName(const std::string& name_space, const std::string& name) {
  return name_space.empty() ? name : name_space + "." + name;
}

}  // namespace qa::mock
