#include "terminal/keys.h"

#include <map>

#include <boost/algorithm/string/case_conv.hpp>
#include <boost/locale/encoding_utf.hpp>
#include <fmt/core.h>

#include "qa/mock/json.h"

namespace qa {
namespace {

constexpr int kFunctionKeys = 12;

std::map<std::string, VTermKey> NamedKeys() {
  std::map<std::string, VTermKey> keys = {
      {"enter", VTERM_KEY_ENTER},   {"tab", VTERM_KEY_TAB},
      {"escape", VTERM_KEY_ESCAPE}, {"backspace", VTERM_KEY_BACKSPACE},
      {"up", VTERM_KEY_UP},         {"down", VTERM_KEY_DOWN},
      {"left", VTERM_KEY_LEFT},     {"right", VTERM_KEY_RIGHT},
      {"insert", VTERM_KEY_INS},    {"delete", VTERM_KEY_DEL},
      {"home", VTERM_KEY_HOME},     {"end", VTERM_KEY_END},
      {"pageup", VTERM_KEY_PAGEUP}, {"pagedown", VTERM_KEY_PAGEDOWN}};
  for (int number = 1; number <= kFunctionKeys; ++number) {
    keys[fmt::format("f{}", number)] = static_cast<VTermKey>(VTERM_KEY_FUNCTION(number));
  }
  return keys;
}

std::string Lowered(std::string_view text) {
  return boost::to_lower_copy(std::string(text), std::locale::classic());
}

// Removes the modifiers from the front of `name`.
VTermModifier TakeModifiers(std::string_view& name) {
  static const std::map<std::string, VTermModifier> kModifiers = {
      {"ctrl+", VTERM_MOD_CTRL}, {"alt+", VTERM_MOD_ALT}, {"shift+", VTERM_MOD_SHIFT}};
  int held = VTERM_MOD_NONE;
  while (true) {
    const auto modifier = kModifiers.find(Lowered(name.substr(0, name.find('+') + 1)));
    if (modifier == kModifiers.end()) return static_cast<VTermModifier>(held);
    held |= modifier->second;
    name.remove_prefix(modifier->first.size());
  }
}

// "Ctrl+C" is written with a capital and typed without Shift.
char32_t InTypedCase(char32_t letter, VTermModifier modifiers) {
  if (modifiers == VTERM_MOD_NONE || letter > 'z') return letter;
  const auto ascii = static_cast<char>(letter);
  return (modifiers & VTERM_MOD_SHIFT) != 0 ? std::toupper(ascii, std::locale::classic())
                                            : std::tolower(ascii, std::locale::classic());
}

}  // namespace

void PressKey(VTerm* terminal, std::string_view name) {
  static const std::map<std::string, VTermKey> kKeys = NamedKeys();
  std::string_view key = name;
  const VTermModifier modifiers = TakeModifiers(key);
  if (const auto named = kKeys.find(Lowered(key)); named != kKeys.end()) {
    return vterm_keyboard_key(terminal, named->second, modifiers);
  }
  const std::u32string letters =
      boost::locale::conv::utf_to_utf<char32_t>(std::string(Lowered(key) == "space" ? " " : key));
  if (letters.size() != 1) {
    throw InputError(fmt::format(
        R"(there is no key "{}"; names are like "y", "Enter", "Escape", "PageUp", "F5" and "Ctrl+C")",
        name));
  }
  const char32_t letter = InTypedCase(letters.front(), modifiers);
  if (modifiers == VTERM_MOD_CTRL && letter >= 'a' && letter <= 'z') {
    // libvterm would send Ctrl+I, J and M in a form that the program has not asked for.
    return vterm_keyboard_unichar(terminal, letter - 'a' + 1, VTERM_MOD_NONE);
  }
  vterm_keyboard_unichar(terminal, letter, modifiers);
}

}  // namespace qa
