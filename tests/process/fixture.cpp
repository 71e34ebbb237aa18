#include "process/fixture.h"

#include "process/containment.h"
#include "process/pidfd.h"

namespace qa::test {

std::vector<Setting> Settings(const std::vector<Tier>& tiers) {
  std::vector<Setting> settings;
  for (const Tier tier : tiers) {
    settings.push_back({tier});
    if (geteuid() == 0) settings.push_back({tier, true});
  }
  return settings;
}

std::string SettingName(const testing::TestParamInfo<Setting>& setting) {
  return ToString(setting.param.tier) + (setting.param.as_nobody ? "_as_nobody" : "");
}

void Contained::SetUp() {
  // Another user may not be able to read the build folder.
  std::filesystem::permissions(programs_.path(), std::filesystem::perms(0755));
  for (const char* name : {"qa-keeper", "process_stand_in"}) {
    std::filesystem::copy_file(Program(name), programs_ / name);
    std::filesystem::permissions(programs_ / name, std::filesystem::perms(0755));
  }
  containment.keeper = programs_ / "qa-keeper";
  containment.programs = {stand_in()};
  if (GetParam().as_nobody && !user_.emplace().switched()) GTEST_SKIP() << "cannot become nobody";
  try {
    ChooseIsolation(containment.keeper);
  } catch (const InputError& refusal) {
    GTEST_SKIP() << refusal.what();
  }
  parts_ = std::make_unique<Parts>();
}

Processes& Contained::processes() {
  if (!parts_->processes) {
    parts_->processes = std::make_unique<Processes>(sandbox(), waiter(), containment);
  }
  return *parts_->processes;
}

void Contained::become_observer() {
  const CallerVariable reaper("QA_ISOLATION", "reaper");
  processes();
}

std::string Contained::evidence(const std::string& name) {
  parts_->timeline.flush();
  return parts_->evidence.read(name);
}

std::string Contained::output_of(const std::string& text) {
  return processes().run(script("exec 2>&1; " + text)).out();
}

Process& Contained::start(Command command) {
  Process& process = processes().spawn(std::move(command));
  await_output(process, "ready");
  return process;
}

void Contained::await_output(const Process& process, const std::string& text) {
  const auto printed = [&] { return process.out().find(text) != std::string::npos; };
  ASSERT_TRUE(waiter().within({.what = text, .ready = printed})) << process.describe();
}

ProcessInfo Contained::escape(const std::string& marker) {
  const Process& parent = processes().run({.arguments = {stand_in(), "escape", marker}});
  return processes().find_reported(std::stoi(parent.out())).value();
}

ProcessInfo Contained::info(const Process& process) {
  for (const ProcessInfo& found : processes().census()) {
    if (found.pid == process.pid()) return found;
  }
  throw HarnessError(process.name() + " is not in the census");
}

bool HasEnded(int pid) {
  const Descriptor pidfd = OpenPidfd(pid);
  return !pidfd || IsReadable(pidfd.get());
}

}  // namespace qa::test
