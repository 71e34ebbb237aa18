#include "parity/differences.h"

#include <algorithm>
#include <set>

#include <fmt/core.h>

#include "compare/align.h"
#include "compare/normaliser.h"

namespace qa {
namespace {

// Numbers the ids of both sides so that two which stand in the same place get the same number.
// Numbering each side in order would turn one further id into a difference in every later frame.
class IdNumbers {
 public:
  IdNumbers(const Recording& oracle, const Recording& candidate)
      : oracle_{oracle.folders}, candidate_{candidate.folders} {}

  // Of the ids that have no partner yet, pairs those at the same path.
  void link(const Json& oracle, const Json& candidate) {
    if (oracle.is_array() && candidate.is_array()) {
      for (std::size_t index = 0; index < std::min(oracle.size(), candidate.size()); ++index)
        link(oracle[index], candidate[index]);
    }
    if (oracle.is_string() && candidate.is_string()) link_in_order(oracle, candidate);
    if (!oracle.is_object() || !candidate.is_object()) return;
    for (const auto& [key, member] : oracle.items()) {
      if (!candidate.contains(key)) continue;
      // The key can decide whether a value is an id.
      const bool is_flat = !member.is_structured() ||
                           (member.is_array() && std::ranges::all_of(member, &Json::is_string));
      if (is_flat) {
        link_in_order({{key, member}}, {{key, candidate[key]}});
      } else {
        link(member, candidate[key]);
      }
    }
  }

  Json of_oracle(const Json& value) { return numbered(value, oracle_); }
  Json of_candidate(const Json& value) { return numbered(value, candidate_); }

 private:
  struct Side {
    std::vector<std::string> folders;
    std::map<std::string, int> numbers;

    std::vector<std::string> ids_in(const Json& value) const {
      std::vector<std::string> ids;
      Normalised(value, folders, [&](const std::string& id) { return ids.emplace_back(id); });
      return ids;
    }
  };

  void link_in_order(const Json& oracle, const Json& candidate) {
    const std::vector<std::string> left = oracle_.ids_in(oracle);
    const std::vector<std::string> right = candidate_.ids_in(candidate);
    for (std::size_t index = 0; index < std::min(left.size(), right.size()); ++index) {
      if (oracle_.numbers.contains(left[index]) || candidate_.numbers.contains(right[index]))
        continue;
      oracle_.numbers[left[index]] = candidate_.numbers[right[index]] = ++last_;
    }
  }

  Json numbered(const Json& value, Side& side) {
    return Normalised(value, side.folders, [&](const std::string& id) {
      if (!side.numbers.contains(id)) side.numbers[id] = ++last_;
      return fmt::format("<id:{}>", side.numbers[id]);
    });
  }

  Side oracle_;
  Side candidate_;
  int last_ = 0;
};

std::vector<Element> ElementsOf(const Json& array) {
  std::vector<Element> elements;
  for (const Json& value : array) {
    Element& element = elements.emplace_back(Element{"", Dump(value)});
    for (const char* key : {"name", "type", "id"}) {
      if (value.is_object() && value.contains(key)) element.name += Dump(value[key]);
    }
  }
  return elements;
}

// Compares two values of one frame.
struct ValueComparison {
  std::vector<Difference>& found;
  const std::string& client;
  const std::string& frame;

  void add(const Json::json_pointer& path, const char* kind, Json oracle, Json candidate) const {
    found.push_back(
        {client, frame, path.to_string(), kind, std::move(oracle), std::move(candidate)});
  }

  void arrays(const Json::json_pointer& path, const Json& oracle, const Json& candidate) const {
    const Alignment alignment = Align(ElementsOf(oracle), ElementsOf(candidate));
    if (!alignment.moved.empty()) add(path, "order", oracle, candidate);
    for (const auto& pairs : {alignment.kept, alignment.moved}) {
      for (const auto& [from, to] : pairs) values(path / from, oracle[from], candidate[to]);
    }
    for (const std::size_t from : alignment.left_only)
      add(path / from, "missing", oracle[from], {});
    for (const std::size_t to : alignment.right_only) add(path / to, "extra", {}, candidate[to]);
  }

  void values(const Json::json_pointer& path, const Json& oracle, const Json& candidate) const {
    if (oracle == candidate) return;
    if (oracle.is_array() && candidate.is_array()) return arrays(path, oracle, candidate);
    if (!oracle.is_object() || !candidate.is_object()) return add(path, "value", oracle, candidate);
    for (const auto& [key, member] : oracle.items()) {
      if (candidate.contains(key)) {
        values(path / key, member, candidate[key]);
      } else {
        add(path / key, "missing", member, {});
      }
    }
    for (const auto& [key, member] : candidate.items()) {
      if (!oracle.contains(key)) add(path / key, "extra", {}, member);
    }
  }
};

// The frames of one build, with all ids alike.
class Inboxes {
 public:
  explicit Inboxes(const Recording& recording) : recording_(recording) {
    for (const auto& [client, frames] : recording.frames) {
      for (const NamedFrame& frame : frames) {
        const Json blank =
            Normalised(frame.content, recording.folders, [](const std::string&) { return "<id>"; });
        const Element& element = elements_[client].emplace_back(Element{frame.name, Dump(blank)});
        audiences_[element.name].insert(client);
        audiences_[element.content].insert(client);
      }
    }
  }

  const std::vector<Element>& elements(const std::string& client) { return elements_[client]; }
  const NamedFrame& frame(const std::string& client, std::size_t index) const {
    return recording_.frames.at(client).at(index);
  }

  // Those who got such a frame, if `client` is not among them.
  std::set<std::string> others_who_got(const Element& element, const std::string& client) {
    for (const std::string& key : {element.content, element.name}) {
      const std::set<std::string>& audience = audiences_[key];
      if (!audience.empty()) return audience.contains(client) ? std::set<std::string>() : audience;
    }
    return {};
  }

 private:
  const Recording& recording_;
  std::map<std::string, std::vector<Element>> elements_;
  std::map<std::string, std::set<std::string>> audiences_;  // By name, and by content.
};

class FrameComparison {
 public:
  FrameComparison(const Recording& oracle, const Recording& candidate)
      : oracle_(oracle), candidate_(candidate), ids_(oracle, candidate) {
    for (const Recording* side : {&oracle, &candidate}) {
      for (const auto& [client, frames] : side->frames) alignments_[client];
    }
    for (auto& [client, alignment] : alignments_) {
      alignment = Align(oracle_.elements(client), candidate_.elements(client));
      for (const auto& [from, to] : alignment.kept)
        ids_.link(oracle_.frame(client, from).content, candidate_.frame(client, to).content);
      for (const auto& [from, to] : alignment.moved)
        ids_.link(oracle_.frame(client, from).content, candidate_.frame(client, to).content);
    }
  }

  std::vector<Difference> run() {
    for (const auto& [client, alignment] : alignments_) {
      for (const auto& [from, to] : alignment.moved) {
        found_.push_back({client, oracle_.frame(client, from).name, "", "order",
                          fmt::format("frame {}", from + 1), fmt::format("frame {}", to + 1)});
        compare(client, from, to);
      }
      for (const auto& [from, to] : alignment.kept) compare(client, from, to);
      for (const std::size_t from : alignment.left_only) add_missing(client, from);
    }
    for (const auto& [client, alignment] : alignments_) {
      for (const std::size_t to : alignment.right_only) add_extra(client, to);
    }
    return std::move(found_);
  }

 private:
  void compare(const std::string& client, std::size_t from, std::size_t to) {
    const NamedFrame& frame = oracle_.frame(client, from);
    const Json expected = ids_.of_oracle(frame.content);
    ValueComparison{found_, client, frame.name}.values(
        Json::json_pointer(), expected, ids_.of_candidate(candidate_.frame(client, to).content));
  }

  // Takes the frame from another client that got it without cause; empty if there is none.
  std::string misdelivered_to(const Element& element, const std::string& client) {
    for (auto& [other, alignment] : alignments_) {
      const auto& elements = candidate_.elements(other);
      const auto extra = std::ranges::find(alignment.right_only, element.name,
                                           [&](std::size_t to) { return elements[to].name; });
      if (other == client || extra == alignment.right_only.end()) continue;
      alignment.right_only.erase(extra);
      return other;
    }
    return "";
  }

  void add_missing(const std::string& client, std::size_t from) {
    const Element& element = oracle_.elements(client)[from];
    const std::string other = misdelivered_to(element, client);
    const std::set<std::string> others =
        other.empty() ? candidate_.others_who_got(element, client) : std::set{other};
    found_.push_back(
        others.empty()
            ? Difference{client,
                         element.name,
                         "",
                         "missing",
                         ids_.of_oracle(oracle_.frame(client, from).content),
                         {}}
            : Difference{client, element.name, "", "recipient", std::set{client}, others});
  }

  void add_extra(const std::string& client, std::size_t to) {
    const Element& element = candidate_.elements(client)[to];
    const std::set<std::string> others = oracle_.others_who_got(element, client);
    found_.push_back(
        others.empty()
            ? Difference{client,
                         element.name,
                         "",
                         "extra",
                         {},
                         ids_.of_candidate(candidate_.frame(client, to).content)}
            : Difference{client, element.name, "", "recipient", others, std::set{client}});
  }

  Inboxes oracle_;
  Inboxes candidate_;
  IdNumbers ids_;
  std::map<std::string, Alignment> alignments_;
  std::vector<Difference> found_;
};

}  // namespace

std::vector<Difference> Differences(const Recording& oracle, const Recording& candidate) {
  return FrameComparison(oracle, candidate).run();
}

}  // namespace qa
