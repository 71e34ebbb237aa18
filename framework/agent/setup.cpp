#include "agent/setup.h"

#include <fmt/core.h>

#include "base/config_formats.h"
#include "base/placeholders.h"
#include "base/text.h"
#include "qa/json_pattern.h"
#include "target/description.h"

namespace qa {
namespace {

std::string Rendered(const Json& file) {
  const std::string format = TextAt(file, "/format");
  const Json& content = At(file, "/content");
  if (format == "toml") return ToToml(content);
  if (format == "yaml") return ToYaml(content);
  return format == "json" ? Dump(content, 2) + "\n" : TextAt(file, "/content");
}

// As a merge patch, but an array grows, where a patch would replace it.
void AddTo(Json& content, const Json& addition) {
  if (addition.is_array() && content.is_array()) {
    content.insert(content.end(), addition.begin(), addition.end());
  } else if (addition.is_object() && content.is_object()) {
    for (const auto& member : addition.items()) AddTo(content[member.key()], member.value());
  } else {
    content = addition;
  }
}

}  // namespace

Setup::Setup(const Target& target, Sandbox& sandbox, const std::string& model_url)
    : sandbox_(sandbox),
      origin_(target.description().file),
      variables_({{"root", sandbox.root()},
                  {"home", sandbox.home()},
                  {"project", sandbox.project()},
                  {"tmp", sandbox.tmp()},
                  {"model_url", model_url},
                  {"binary", target.binary()},
                  {"install", target.description().install}}) {
  std::string path;
  for (const Json& folder : expand(target.spec().path)) path += folder.get<std::string>() + ":";
  sandbox.set("PATH", path + sandbox.environment().at("PATH"));
  apply(target.spec().settings, {});
}

Json Setup::expand(const Json& part, const Json& values) const {
  Json all_values = variables_;
  if (values.is_object()) all_values.update(values);
  try {
    return Expand(part, all_values);
  } catch (const InputError& error) {
    throw InputError(fmt::format("{}: {}", origin_, error.what()));
  }
}

void Setup::apply(const SettingsSpec& layer, const Json& values) {
  const Json environment = expand(layer.environment, values);
  for (const auto& variable : environment.items()) {
    const std::string text =
        variable.value().is_string() ? variable.value().get<std::string>() : Dump(variable.value());
    variables_[variable.key()] = text;
    sandbox_.set(variable.key(), text);
  }
  const auto merge = [&](Json& section, const Json& patch) {
    if (!patch.is_null()) section.merge_patch(expand(patch, values));
  };
  merge(flags_, layer.flags);
  merge(files_, layer.files);
  merge(links_, layer.links);
  for (Json& file : files_) {
    if (!file.contains("add")) continue;
    AddTo(file["content"], Json(file["add"]));
    file.erase("add");
  }
}

void Setup::move_home(const std::filesystem::path& folder, const Target& target) {
  const std::filesystem::path home = sandbox_.make_folder(folder);
  variables_["home"] = home;
  sandbox_.set("HOME", home);
  apply(target.spec().settings, {});
}

void Setup::patch_file(const std::string& file, const Json& patch) {
  if (!files_.contains(file)) {
    throw InputError(fmt::format("{}: \"files\" has no \"{}\" (it has: {})", origin_, file,
                                 Listed(KeysOf(files_))));
  }
  Json& content = files_[file]["content"];
  if (content.is_object() && !patch.is_object()) {
    throw InputError(
        fmt::format("configure() was given {}, which would replace all of \"{}\"; "
                    "write an object with two pairs of braces: {{{{\"key\", value}}}}",
                    Excerpt(Dump(patch)), file));
  }
  content.merge_patch(patch);
}

void Setup::add_flags(const std::vector<std::string>& flags) {
  added_flags_.insert(added_flags_.end(), flags.begin(), flags.end());
}

std::vector<std::string> Setup::flags() const {
  std::vector<std::string> all;
  for (const Json& group : flags_) all.insert(all.end(), group.begin(), group.end());
  all.insert(all.end(), added_flags_.begin(), added_flags_.end());
  return all;
}

std::vector<std::string> Setup::command_line(const Target& target, const std::string& name,
                                             const Json& values) {
  Json all_values = {{"flags", flags()}};
  if (values.is_object()) all_values.update(values);
  std::vector<std::string> words = {target.binary()};
  for (const Json& argument : expand(target.spec().commands.named(name), all_values)) {
    words.push_back(argument.is_string() ? argument.get<std::string>() : Dump(argument));
  }
  write();
  return words;
}

void Setup::write() {
  const auto is_news = [&](const std::string& path, const std::string& content) {
    const auto [entry, added] = written_.try_emplace(path, content);
    return added || std::exchange(entry->second, content) != content;
  };
  for (const auto& file : files_.items()) {
    const std::string path = TextAt(file.value(), "/path");
    if (path.empty())
      throw InputError(fmt::format("{}: the file \"{}\" has no \"path\"", origin_, file.key()));
    const std::string content = Rendered(file.value());
    if (is_news(path, content)) sandbox_.write(path, content);
  }
  for (const auto& link : links_.items()) {
    if (is_news(link.key(), link.value()))
      sandbox_.link(link.key(), link.value().get<std::string>());
  }
}

}  // namespace qa
