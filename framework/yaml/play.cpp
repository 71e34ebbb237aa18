#include "yaml/play.h"

#include <fmt/core.h>

#include "base/placeholders.h"
#include "base/settings.h"
#include "qa/live.h"
#include "qa/mock/internal/hooks.h"
#include "yaml/shell_lookup.h"

namespace qa::yaml {
namespace {

class Player : ScenarioParts {
 public:
  explicit Player(const ScenarioSpec& scenario) : scenario_(scenario) {
    Json& values = played_.placeholders = {{"here", scenario.folder()},
                                           {"home", sandbox().home()},
                                           {"project", sandbox().project()},
                                           {"port", "${port}"}};  // For the agent to fill.
    for (const std::string& name : scenario.placeholders) {
      const std::string label = name.substr(name.find('.') + 1);
      if (name.starts_with("token.")) values[name] = token(label);
      if (name.starts_with("env.")) values[name] = Variable(label);
    }
  }

  void play() {
    set_up();
    load(scenario_.setup.loaded);
    if (scenario_.source == ModelSource::kScript) script_main();
    const std::size_t earlier = mock::internal::Conversations(mock()).size();
    if (scenario_.source == ModelSource::kCassette) UseCassette(scenario_.folder() / "cassettes");
    if (scenario_.source == ModelSource::kLive) UseLiveModel();
    if (scenario_.source != ModelSource::kScript)
      played_.conversations[""] = mock::internal::Conversations(mock()).at(earlier);
    for (const UserTurn& turn : scenario_.turns) run(turn);
    for (const WitnessSpec& witness : scenario_.witnesses)
      Examine(witness, played_, scenario_.folder());
    if (scenario_.is_control) RequireControlToDiffer(scenario_, played_);
  }

 private:
  Json filled(const Json& part) const { return Expand(part, played_.placeholders); }

  void set_up() {
    const Setup& setup = scenario_.setup;
    for (const std::string& from : setup.copies) {
      const std::filesystem::path source = scenario_.folder() / filled(from);
      sandbox().copy_in(source, is_directory(source) ? "." : source.filename());
    }
    const Json files = filled(setup.files);
    for (const auto& file : files.items()) sandbox().write(file.key(), TextAt(file.value(), ""));
    const Json variables = filled(setup.environment);
    for (const auto& variable : variables.items()) sandbox().set(variable.key(), variable.value());
    for (const auto& [option, values] : setup.options) agent().use(option, filled(values));
  }

  // What the scenario put into the project is meant before what lies beside its file.
  std::vector<std::string> command(const Json& words) const {
    const std::vector<std::string> typed = filled(words);
    std::vector<std::string> found = AsRunIn(scenario_.folder(), typed);
    for (std::size_t word = 0; word < typed.size(); ++word) {
      std::error_code too_long;
      if (is_regular_file(sandbox().project() / typed[word], too_long) &&
          typed[word].front() != '/')
        found[word] = typed[word];
    }
    return found;
  }

  void load(const Loaded& loaded) {
    for (const auto& [kind, typed] : loaded.paths) {
      const std::filesystem::path path = scenario_.folder() / filled(typed);
      if (kind == "skill") agent().load_skill(path);
      if (kind == "plugin") agent().load_plugin(path);
      if (kind == "extension") agent().load_extension(path);
    }
    for (const auto& [event, words] : loaded.hooks)
      played_.hooks.emplace(ToString(event), &agent().load_hook(event, command(words)));
    for (const ServerSetup& server : loaded.servers) {
      const std::filesystem::path folder = scenario_.folder() / filled(server.directory);
      played_.servers[server.name] = &agent().load_mcp_server(
          server.name,
          server.directory.empty() ? command(server.command)
                                   : AsRunIn(folder, filled(server.command)),
          {filled(server.environment), filled(server.url),
           server.directory.empty() ? "" : folder.lexically_normal()});
    }
  }

  // The children's conversations are made on the way, and so are matched before the main one.
  void script_main() {
    Steps steps;
    for (const UserTurn& turn : scenario_.turns) add_steps(turn.model, /*of_child=*/false, steps);
    played_.conversations[""] = &mock().conversation("main").then(steps);
  }

  void add_steps(const std::vector<ModelStep>& model, bool of_child, Steps& steps) {
    for (const ModelStep& spec : model) {
      const std::size_t first = steps.size();
      if (spec.kind == "delegate") {
        std::ranges::move(delegation(spec), std::back_inserter(steps));
      } else {
        steps.push_back(step_of(spec, of_child));
      }
      if (spec.fault) steps[first] = steps[first].with_fault(*spec.fault);
    }
  }

  // A token in the task tells this child's requests from any other's.
  Steps delegation(const ModelStep& spec) {
    const std::string mark = token("task");
    Steps steps;
    add_steps(spec.childs_model, /*of_child=*/true, steps);
    played_.conversations[spec.name] =
        &mock().conversation(spec.name, FirstPrompt(mark)).then(steps);
    return target().delegate(fmt::format("{} ({})", TextAt(filled(spec.values), ""), mark));
  }

  Step step_of(const ModelStep& spec, bool of_child) const {
    const Json values = filled(spec.values);
    if (spec.kind == "say") return of_child ? target().answer(values) : Say(values);
    if (spec.kind == "error") return HttpError(values["status"], values["message"]);
    const Step step =
        spec.kind == "call" ? Call(filled(spec.name), values) : target().call(spec.name, values);
    // A control calls what only the plugin would have offered.
    return scenario_.is_control ? step.unchecked() : step;
  }

  void run(const UserTurn& spec) {
    const std::string prompt = filled(spec.prompt);
    Turn& turn = played_.turns.empty() ? agent().start(prompt)
                                       : agent().start(prompt, played_.turns.front()->session());
    played_.turns.push_back(&turn);
    if (!spec.fails) turn.finish();
    if (spec.fails && turn.wait().succeeded())
      Fail(fmt::format("turn {} was to fail, and the agent reported success",
                       played_.turns.size() - 1));
  }

  const ScenarioSpec& scenario_;
  Played played_;
};

}  // namespace

void Play(const ScenarioSpec& scenario) { Player(scenario).play(); }

}  // namespace qa::yaml
