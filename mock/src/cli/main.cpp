#include <CLI/CLI.hpp>
#include <fmt/core.h>

#include "cli/commands.h"

namespace qa::mock {
namespace {

int Main(int argc, char** argv) {
  CLI::App app("A scripted model behind real HTTP.", "qa-mock");
  app.require_subcommand(1);
  std::string script;
  std::string cassette;
  std::string upstream;
  Listening listening;

  CLI::App* serve = app.add_subcommand("serve", "Answer from a script or a cassette until SIGTERM");
  CLI::App* source = serve->add_option_group("Source")->require_option(1);
  source->add_option("--script", script, "A script to follow")->type_name("FILE");
  source->add_option("--cassette", cassette, "A cassette to replay")->type_name("FILE");

  CLI::App* record =
      app.add_subcommand("record", "Forward to a real provider, and write a cassette on SIGTERM");
  record->add_option("--cassette", cassette, "The cassette to write")
      ->type_name("FILE")
      ->required();
  record->add_option("--upstream", upstream, "Default: QA_LIVE_URL. The key is QA_LIVE_API_KEY")
      ->type_name("URL");

  for (CLI::App* server : {serve, record}) {
    server->add_option("--port", listening.port, "Default: any free one")
        ->check(CLI::Range(0, 65535));
    server->add_option("--address", listening.address, "Default: 127.0.0.1")->type_name("IP");
    server->add_option("--journal", listening.journal, "Append all that happens, as JSON lines")
        ->type_name("FILE");
    CLI::Option* chat = server->add_flag("--chat", listening.chat,
                                         "Also serve a chat bus, as Telegram on loopback");
    server->add_option("--telegram-port", listening.telegram_port, "Default: any free one")
        ->check(CLI::Range(0, 65535))
        ->needs(chat);
  }

  CLI::App* validate = app.add_subcommand("validate", "Check a script without serving it");
  validate->add_option("SCRIPT,--script", script, "The script")->type_name("FILE")->required();
  validate
      ->add_option("--journal", listening.journal,
                   "Also check its calls against the tools offered in this journal or timeline")
      ->type_name("FILE")
      ->check(CLI::ExistingFile);

  CLI::App* rules = app.add_subcommand("rules", "List what the real providers refuse");
  std::string tools;
  std::vector<std::string> waived;
  CLI::App* check = app.add_subcommand(
      "check-tools", "Hold tool definitions against the rules of all four providers");
  check->add_option("FILE", tools, "A list of tools, a request, or the answer to MCP's tools/list")
      ->required();
  check->add_option("--waive", waived, "A rule that is not checked")
      ->type_name("RULE")
      ->allow_extra_args(false);

  try {
    app.parse(argc, argv);
    if (*rules) return ListRules();
    if (*check) return CheckToolFile(tools, waived);
    if (*validate) return ValidateScript(script, listening.journal);
    if (*record) return RecordCassette(cassette, upstream, listening);
    return cassette.empty() ? ServeScript(script, listening) : ServeCassette(cassette, listening);
  } catch (const CLI::ParseError& error) {
    if (app.exit(error) == 0) return kClean;
  } catch (const std::exception& error) {
    fmt::print(stderr, "qa-mock: {}\n", error.what());
  }
  return kBadInput;
}

}  // namespace
}  // namespace qa::mock

int main(int argc, char** argv) { return qa::mock::Main(argc, argv); }
