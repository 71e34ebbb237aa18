#include "target/read_spec.h"

#include <fmt/core.h>

#include "base/text.h"
#include "qa/json_pattern.h"

namespace qa {
namespace {

std::string AsText(const Json& value) { return TextAt(value, ""); }

std::vector<std::string> AsTexts(const Json& value) {
  return value.is_array() ? value.get<std::vector<std::string>>() : std::vector<std::string>();
}

SettingsSpec AsSettings(const Json& layer) {
  return {At(layer, "/environment"), At(layer, "/flags"), At(layer, "/files"), At(layer, "/links"),
          AsTexts(At(layer, "/run"))};
}

CallSpec AsCall(const Json& call) {
  CallSpec spec{TextAt(call, "/name"), TextAt(call, "/namespace"),
                call.value("arguments", Json::object())};
  spec.until = TextAt(call, "/until");
  if (call.contains("say")) spec.say = TextAt(call, "/say");
  return spec;
}

RouteSpec AsRoute(const Json& route) {
  RouteSpec spec{.result = TextAt(route, "/result")};
  for (const Json& call : At(route, "/before")) spec.calls.push_back(AsCall(call));
  spec.calls.push_back(AsCall(route));
  return spec;
}

ActionSpec AsAction(const Json& action) {
  ActionSpec routes = {AsRoute(action)};
  for (const Json& route : At(action, "/otherwise")) routes.push_back(AsRoute(route));
  return routes;
}

ServerSpec AsServer(const Json& server) {
  ServerSpec spec{.command = TextAt(server, "/command"),
                  .environment = At(server, "/environment"),
                  .socket = TextAt(server, "/socket"),
                  .ready = TextAt(server, "/ready"),
                  .resource = server.value("resource", "/"),
                  .token = TextAt(server, "/token")};
  const Json& port = At(server, "/port");
  if (port == "free") spec.port = ServerSpec::Port::kFree;
  if (port.is_number() && port != 0) {
    spec.port = ServerSpec::Port::kFixed;
    spec.fixed_port = port;
  }
  return spec;
}

SideRequestSpec AsSideRequest(const Json& side) {
  return {TextAt(side, "/holds"), TextAt(side, "/header"), At(side, "/in") == "last_message",
          TextAt(side, "/say")};
}

CacheSpec AsCache(const Json& cache) {
  return {TextAt(cache, "/path"), At(cache, "/link") == true};
}

class SpecReader {
 public:
  SpecReader(const Json& definition, const std::filesystem::path& file)
      : definition_(definition), file_(file) {}

  TargetSpec read() const {
    TargetSpec spec{.description = text("/description"),
                    .departures = section("departures", AsText),
                    .driver = text("/driver"),
                    .driver_options = At(definition_, "/driver_options"),
                    .oracle = text("/oracle"),
                    .path = texts("/path"),
                    .required_paths = texts("/requires"),
                    .protected_folders = texts("/protected/folders"),
                    .protected_files = texts("/protected/files"),
                    .outside_paths = texts("/outside_paths"),
                    .visible = texts("/visible"),
                    .transcripts = text("/transcripts"),
                    .transcript_query = text("/transcript_query"),
                    .host_needs_signal = At(definition_, "/host_needs_signal") == true,
                    .caches = section("caches", AsCache),
                    .settings = AsSettings(definition_),
                    .options = section("options", AsSettings),
                    .commands = section("commands", AsTexts),
                    .actions = section("tools", AsAction),
                    .captures = section("captures", AsText),
                    .wording = section("wording", AsText),
                    .hook_events = section("hook_events", AsText),
                    .complaints = texts("/complaints"),
                    .plugin_files = texts("/plugin_files"),
                    .injected = texts("/injected"),
                    .relayed = texts("/relayed"),
                    .side_requests = section("side_requests", AsSideRequest),
                    .probes = texts("/probes"),
                    .waived_rules = texts("/waive"),
                    .servers = section("servers", AsServer),
                    .daemon = daemon(),
                    .terminal = terminal()};
    if (definition_.contains("prompt_on_stdin")) spec.prompt_on_stdin = texts("/prompt_on_stdin");
    return spec;
  }

 private:
  std::string text(const char* pointer) const { return TextAt(definition_, pointer); }
  std::vector<std::string> texts(const char* pointer) const {
    return AsTexts(At(definition_, pointer));
  }

  template <typename Entry>
  Section<Entry> section(const std::string& name, Entry (*read_entry)(const Json&)) const {
    Section<Entry> entries(fmt::format("{}: \"{}\"", file_.string(), name));
    for (const auto& entry : At(definition_, "/" + name).items())
      entries.emplace(entry.key(), read_entry(entry.value()));
    return entries;
  }

  DaemonSpec daemon() const {
    return {.socket = text("/daemon/socket"),
            .pid_file = text("/daemon/pid_file"),
            .report = section("daemon/report", AsText),
            .states = section("daemon/states", AsText),
            .package_link = text("/daemon/package/link"),
            .package_marker = text("/daemon/package/marker"),
            .older = text("/daemon/older")};
  }

  TerminalSpec terminal() const {
    return {.ready_text = text("/terminal/ready/text"),
            .ready_title = text("/terminal/ready/title"),
            .keys = section("terminal/keys", AsTexts),
            .signs = section("terminal/signs", AsText),
            .deaf_until_title_changes = texts("/terminal/deaf_until_title_changes"),
            .deaf_at_first = texts("/terminal/deaf_at_first")};
  }

  const Json& definition_;
  const std::filesystem::path& file_;
};

}  // namespace

void internal::ThrowNoEntry(const std::string& section, const std::string& name,
                            const std::vector<std::string>& names) {
  throw InputError(fmt::format(
      "{} has no \"{}\" (it has: {}); is the capability that brings it among the scenario's needs?",
      section, name, Listed(names)));
}

TargetSpec ReadSpec(const Json& definition, const std::filesystem::path& file) {
  return SpecReader(definition, file).read();
}

}  // namespace qa
