#include "terminal/screenshots.h"

#include "attempt/attempt.h"
#include "terminal/emulator.h"
#include "terminal/picture.h"
#include "terminal/row_text.h"

namespace qa {

Screen WithoutSecrets(Screen screen, const mock::Redactor& redactor) {
  screen.title = redactor.text(screen.title);
  std::string text;
  for (const std::vector<Cell>& row : screen.rows) {
    text += LineOf(row);
    if (row.back().text == " ") text += "\r\n";  // A full row may go on in the next.
  }
  std::string masked = redactor.text(text);
  if (masked == text) return screen;
  Emulator redrawn(
      {static_cast<int>(screen.rows.front().size()), static_cast<int>(screen.rows.size())});
  redrawn.feed(masked.erase(masked.find_last_not_of("\r\n") + 1));
  return {redrawn.latest().rows, screen.title};
}

void StoreScreenshot(const Screen& screen, const std::string& stem, const std::string& title) {
  Attempt& attempt = Attempt::current();
  Timeline& timeline = attempt.waiter().timeline();
  const Screen masked = WithoutSecrets(screen, timeline.redactor());
  timeline.append_file(stem + ".txt", masked.text().empty() ? "\n" : masked.text());
  timeline.append_file(stem + ".svg", Picture(masked));
  attempt.set_section(stem, {{"title", title}, {"kind", "picture"}, {"file", stem + ".svg"}});
}

}  // namespace qa
