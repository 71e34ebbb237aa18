#include "terminal/emulator.h"

#include <algorithm>

#include <boost/algorithm/string/replace.hpp>
#include <boost/locale/encoding_utf.hpp>
#include <fmt/core.h>
#include <vterm.h>

#include "qa/terminal.h"
#include "terminal/keys.h"
#include "terminal/row_text.h"

namespace qa {
namespace {

// A program puts a frame between these, so that half of one is never shown.
constexpr std::string_view kBeginUpdate = "\x1b[?2026h";
constexpr std::string_view kEndUpdate = "\x1b[?2026l";
constexpr std::uint32_t kCoveredCell = 0xFFFFFFFF;
// libvterm decodes each piece that it is given on the stack, or into a buffer of fixed size.
constexpr std::size_t kLongestPiece = 1000;

TerminalSize Supported(TerminalSize size) {
  constexpr TerminalSize kLeast = Terminal::kSmallest;
  constexpr TerminalSize kMost = Terminal::kLargest;
  if (size.columns < kLeast.columns || size.columns > kMost.columns || size.rows < kLeast.rows ||
      size.rows > kMost.rows) {
    throw HarnessError(fmt::format(
        "a terminal has {} to {} columns and {} to {} rows, not {} by {}", kLeast.columns,
        kMost.columns, kLeast.rows, kMost.rows, size.columns, size.rows));
  }
  return size;
}

// The length of `bytes` without a UTF-8 sequence that is cut off at its end.
std::size_t WholeCharacters(std::string_view bytes) {
  using Utf8 = boost::locale::utf::utf_traits<char>;
  for (std::size_t back = 1; back < Utf8::max_width && back <= bytes.size(); ++back) {
    const char* start = bytes.end() - back;
    if (Utf8::is_trail(*start)) continue;
    const bool cut = Utf8::decode(start, bytes.end()) == boost::locale::utf::incomplete;
    return bytes.size() - (cut ? back : 0);
  }
  return bytes.size();
}

// The length of what libvterm can be given in one call. It garbles a character, and loses a title,
// whose bytes come in two.
std::size_t WholeUnits(std::string_view bytes) {
  const std::size_t command = bytes.rfind("\x1b]");
  if (command != std::string_view::npos && bytes.size() - command < kLongestPiece) {
    const std::size_t end = bytes.find_first_of("\a\x1b", command + 1);
    if (end == std::string_view::npos || bytes.substr(end) == "\x1b") return command;
  }
  return bytes.ends_with('\x1b') ? bytes.size() - 1 : WholeCharacters(bytes);
}

std::string ColourOf(const VTermScreen* screen, VTermColor colour) {
  if ((colour.type & VTERM_COLOR_DEFAULT_MASK) != 0) return "";
  vterm_screen_convert_color_to_rgb(screen, &colour);
  return fmt::format("#{:02x}{:02x}{:02x}", colour.rgb.red, colour.rgb.green, colour.rgb.blue);
}

void AppendCell(std::vector<Cell>& row, const VTermScreen* screen, const VTermScreenCell& from) {
  Cell cell{.width = from.width,
            .foreground = ColourOf(screen, from.fg),
            .background = ColourOf(screen, from.bg),
            .bold = from.attrs.bold != 0,
            .italic = from.attrs.italic != 0,
            .underline = from.attrs.underline != 0,
            .strike = from.attrs.strike != 0,
            .reverse = from.attrs.reverse != 0};
  if (!row.empty() && row.back().width == 2) {
    cell = row.back();
    cell.text.clear();
    cell.width = 0;
  } else if (from.chars[0] != 0 && from.chars[0] != kCoveredCell) {
    cell.text = boost::locale::conv::utf_to_utf<char>(std::u32string(
        std::begin(from.chars), std::find(std::begin(from.chars), std::end(from.chars), 0U)));
  }
  row.push_back(std::move(cell));
}

std::string WithEnterKeys(std::string_view text) {
  std::string keys = boost::replace_all_copy(std::string(text), "\r\n", "\r");
  std::ranges::replace(keys, '\n', '\r');
  return keys;
}

}  // namespace

struct Emulator::Callbacks {
  static Emulator& Of(void* user) { return *static_cast<Emulator*>(user); }

  static void OnInput(const char* bytes, std::size_t size, void* user) {
    Of(user).input_.append(bytes, size);
  }

  static int OnProperty(VTermProp property, VTermValue* value, void* user) {
    Emulator& self = Of(user);
    if (property == VTERM_PROP_CURSORVISIBLE) self.cursor_visible_ = value->boolean != 0;
    if (property != VTERM_PROP_TITLE) return 1;
#if VTERM_VERSION_MAJOR == 0 && VTERM_VERSION_MINOR < 2
    self.title_ = value->string;
#else
    if (value->string.initial) self.title_.clear();
    self.title_.append(value->string.str, value->string.len);
#endif
    return 1;
  }

  static int OnLineLeaving(int columns, const VTermScreenCell* cells, void* user) {
    Emulator& self = Of(user);
    std::vector<Cell> row;
    for (int column = 0; column < columns; ++column) {
      AppendCell(row, vterm_obtain_screen(self.vterm_.get()), cells[column]);
    }
    self.scrollback_.push_back(LineOf(row));
    if (self.scrollback_.size() > Terminal::kScrollbackLines) self.scrollback_.pop_front();
    return 1;
  }
};

Emulator::Emulator(TerminalSize size)
    : vterm_(vterm_new(Supported(size).rows, size.columns), &vterm_free) {
  static constexpr VTermScreenCallbacks kCallbacks = {.settermprop = &Callbacks::OnProperty,
                                                      .sb_pushline = &Callbacks::OnLineLeaving};
  vterm_set_utf8(vterm_.get(), 1);
  vterm_output_set_callback(vterm_.get(), &Callbacks::OnInput, this);
  VTermScreen* screen = vterm_obtain_screen(vterm_.get());
  vterm_screen_set_callbacks(screen, &kCallbacks, this);
  vterm_screen_enable_altscreen(screen, 1);
  vterm_screen_reset(screen, /*hard=*/1);
}

Emulator::~Emulator() = default;

void Emulator::draw(std::string_view text) {
  while (!text.empty()) {
    const std::size_t size =
        text.size() <= kLongestPiece ? text.size() : WholeUnits(text.substr(0, kLongestPiece));
    vterm_input_write(vterm_.get(), text.data(), size);
    text.remove_prefix(size);
  }
}

std::string Emulator::feed(std::string_view bytes) {
  std::string text = unfinished_.append(bytes);
  unfinished_ = text.substr(WholeUnits(text));
  text.resize(text.size() - unfinished_.size());

  const std::string window = recent_ + text;
  const std::size_t last_end = window.rfind(kEndUpdate);
  if (last_end != std::string::npos) before_update_.reset();
  const std::size_t open = window.find(kBeginUpdate, last_end == std::string::npos ? 0 : last_end);
  std::size_t drawn = 0;
  if (open != std::string::npos && !before_update_) {
    drawn = open + kBeginUpdate.size() - recent_.size();
    draw(std::string_view(text).substr(0, drawn));
    before_update_ = latest();
  }
  draw(std::string_view(text).substr(drawn));
  recent_ = window.substr(window.size() - std::min(window.size(), kBeginUpdate.size() - 1));
  return text;
}

void Emulator::resize(TerminalSize size) {
  vterm_set_size(vterm_.get(), Supported(size).rows, size.columns);
  before_update_.reset();
}

void Emulator::type(std::string_view text) { input_ += WithEnterKeys(text); }

void Emulator::paste(std::string_view text) {
  if (text.find('\x1b') != std::string_view::npos) {
    throw HarnessError("a paste cannot hold an escape character, which could end it early");
  }
  vterm_keyboard_start_paste(vterm_.get());
  type(text);
  vterm_keyboard_end_paste(vterm_.get());
}

void Emulator::press(std::string_view key) { PressKey(vterm_.get(), key); }

std::string Emulator::take_input() { return std::exchange(input_, {}); }

Screen Emulator::screen() const { return before_update_ ? *before_update_ : latest(); }

Screen Emulator::latest() const {
  TerminalSize size;
  vterm_get_size(vterm_.get(), &size.rows, &size.columns);
  const VTermScreen* source = vterm_obtain_screen(vterm_.get());
  Screen shown{.rows = std::vector<std::vector<Cell>>(size.rows), .title = title_};
  for (int row = 0; row < size.rows; ++row) {
    shown.rows[row].reserve(size.columns);
    for (int column = 0; column < size.columns; ++column) {
      VTermScreenCell cell{};
      vterm_screen_get_cell(source, {row, column}, &cell);
      AppendCell(shown.rows[row], source, cell);
    }
  }
  VTermPos cursor{};
  vterm_state_get_cursorpos(vterm_obtain_state(vterm_.get()), &cursor);
  if (cursor_visible_) shown.cursor = {cursor.row, cursor.col};
  return shown;
}

}  // namespace qa
