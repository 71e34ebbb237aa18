#include "terminal/emulator.h"

#include <random>

#include <gmock/gmock.h>

#include "qa/terminal.h"

namespace qa::test {
namespace {

using namespace testing;

Screen Drawn(std::string_view bytes, TerminalSize size = {20, 4}) {
  Emulator emulator(size);
  emulator.feed(bytes);
  return emulator.screen();
}

TEST(Emulator, ShowsWhatIsRenderedAndNotWhatWasPrinted) {
  const Screen screen = Drawn("wrong\r\x1b[Kright\x1b[3;5Hthere");
  EXPECT_THAT(screen.lines(), ElementsAre("right", "", "    there", ""));
  EXPECT_EQ(screen.text(), "right\n\n    there\n");
  EXPECT_EQ(screen.find("wrong"), std::nullopt);
  EXPECT_EQ(screen.find("there"), (Position{2, 4}));
  EXPECT_EQ(screen.cursor, (Position{2, 9}));
  EXPECT_EQ(Drawn("").text(), "");
}

TEST(Emulator, GivesWideAndCombiningCharactersTheirCells) {
  const Screen screen = Drawn("漢e\u0301字!");
  EXPECT_EQ(screen.text(), "漢e\u0301字!\n");
  EXPECT_EQ(screen.find("!"), (Position{0, 5}));
  EXPECT_EQ(screen.rows[0][1], (Cell{.text = "", .width = 0}));
  EXPECT_THAT(screen.cells_of("漢e"),
              ElementsAre(Cell{.text = "漢", .width = 2}, Cell{.text = "e\u0301"}));
  EXPECT_THAT(screen.cells_of("absent"), IsEmpty());
}

TEST(Emulator, ReadsColoursAndStyles) {
  const Screen screen = Drawn("\x1b[1;38;2;1;2;3ma\x1b[0;3;4;48;5;196mb\x1b[0;7;9mc\x1b[md");
  EXPECT_THAT(
      screen.cells_of("abcd"),
      ElementsAre(Cell{.text = "a", .foreground = "#010203", .bold = true},
                  Cell{.text = "b", .background = "#ff0000", .italic = true, .underline = true},
                  Cell{.text = "c", .strike = true, .reverse = true}, Cell{.text = "d"}));
  EXPECT_EQ(Json(screen.rows[0][0]),
            Json({{"text", "a"}, {"width", 1}, {"foreground", "#010203"}, {"bold", true}}));
}

TEST(Emulator, FollowsTheTitleTheCursorAndTheAlternateScreen) {
  const std::string entered =
      "shell\x1b]0;old\a\x1b]2;π - here\x1b\\\x1b[?25l\x1b[?1049h\x1b[Hfull";
  EXPECT_EQ(Drawn(entered).title, "π - here");
  EXPECT_EQ(Drawn(entered).cursor, std::nullopt);
  EXPECT_EQ(Drawn(entered).text(), "full\n");
  EXPECT_EQ(Drawn(entered + "\x1b[?1049l").text(), "shell\n");
}

TEST(Emulator, KeepsTheNewestLinesThatScrolledOff) {
  Emulator emulator({10, 2});
  emulator.feed("漢字 one\r\ntwo\r\nthree\r\n");
  EXPECT_THAT(emulator.scrollback(), ElementsAre("漢字 one", "two"));
  emulator.feed(std::string(Terminal::kScrollbackLines, '\n'));
  EXPECT_EQ(emulator.scrollback().size(), Terminal::kScrollbackLines);
  EXPECT_EQ(emulator.scrollback().front(), "three");
}

TEST(Emulator, NeverShowsHalfOfASynchronizedUpdate) {
  Emulator emulator({10, 2});
  emulator.feed("\x1b[?2026hone\x1b[?2026l\x1b[?2026h\r\x1b[Kt");
  EXPECT_EQ(emulator.screen().text(), "one\n");
  EXPECT_EQ(emulator.latest().text(), "t\n");
  emulator.feed("wo\x1b[?20");
  EXPECT_EQ(emulator.screen().text(), "one\n");
  emulator.feed("26l");
  EXPECT_EQ(emulator.screen().text(), "two\n");
}

TEST(Emulator, ShowsTheSameHoweverTheOutputIsCut) {
  const std::vector<std::string> parts = {"a",
                                          "漢",
                                          "😀",
                                          "xe\u0301",
                                          "\r\n",
                                          "\x1b[31m",
                                          "\x1b[2;3H",
                                          "\x1b[K",
                                          "\x1b[?2026h",
                                          "\x1b[?2026l",
                                          "\x1b]0;title\a",
                                          "word ",
                                          "\x1b]2;π\x1b\\"};
  std::mt19937 random(8);
  for (int round = 0; round < 200; ++round) {
    std::string bytes;
    for (int part = 0; part < 30; ++part) bytes += parts[random() % parts.size()];
    Emulator pieces({160, 4});
    std::string drawn;
    for (std::size_t at = 0, size = 0; at < bytes.size(); at += size) {
      size = 1 + random() % 5;
      drawn += pieces.feed(std::string_view(bytes).substr(at, size));
    }
    const Screen whole = Drawn(bytes, {160, 4});
    ASSERT_EQ(drawn, bytes);
    ASSERT_TRUE(pieces.screen().rows == whole.rows) << Dump(bytes);
    ASSERT_EQ(pieces.screen().title, whole.title) << Dump(bytes);
  }
}

TEST(Emulator, DrawsALongPieceAndBrokenUtf8) {
  std::string text = "a";
  for (int count = 0; count < 2000; ++count) text += "─";
  EXPECT_THAT(Drawn(text, {500, 5}).text(), AllOf(SizeIs(text.size() + 5), Not(HasSubstr("�"))));
  EXPECT_EQ(Drawn("a\xe6z").text(), "a�z\n");
}

TEST(Emulator, ResizesWithinItsLimits) {
  Emulator emulator({10, 2});
  emulator.feed("ab漢cd");
  emulator.resize({4, 3});
  EXPECT_THAT(emulator.screen().rows, AllOf(SizeIs(3), Each(SizeIs(4))));
  EXPECT_EQ(emulator.screen().text(), "ab漢\n");
  const auto refusal = ThrowsMessage<HarnessError>(HasSubstr("2 to 500 columns and 2 to 200 rows"));
  EXPECT_THAT([&] { emulator.resize({501, 3}); }, refusal);
  EXPECT_THAT([] { Emulator({80, 0}); }, refusal);
}

TEST(Emulator, AnswersACursorQuery) {
  Emulator emulator({10, 2});
  emulator.feed("abc\x1b[6n");
  EXPECT_EQ(emulator.take_input(), "\x1b[1;4R");
  EXPECT_EQ(emulator.take_input(), "");
}

TEST(Keyboard, SendsNamedKeys) {
  Emulator emulator({10, 2});
  const std::map<std::string, std::string> sent = {{"Enter", "\r"},
                                                   {"escape", "\x1b"},
                                                   {"Backspace", "\x7f"},
                                                   {"Up", "\x1b[A"},
                                                   {"F5", "\x1b[15~"},
                                                   {"Ctrl+C", "\x03"},
                                                   {"ctrl+j", "\n"},
                                                   {"Shift+Tab", "\x1b[Z"},
                                                   {"Space", " "},
                                                   {"Alt+B",
                                                    "\x1b"
                                                    "b"},
                                                   {"Ctrl+Left", "\x1b[1;5D"},
                                                   {"Y", "Y"},
                                                   {"+", "+"},
                                                   {"Alt++", "\x1b+"},
                                                   {"Shift+a", "A"},
                                                   {"é", "é"}};
  for (const auto& [name, bytes] : sent) {
    emulator.press(name);
    EXPECT_EQ(emulator.take_input(), bytes) << name;
  }
  emulator.feed("\x1b[?1h");
  emulator.press("Up");
  EXPECT_EQ(emulator.take_input(), "\x1bOA");
}

TEST(Keyboard, RefusesAnUnknownKey) {
  Emulator emulator({10, 2});
  for (const std::string name : {"Entre", "", "Ctrl+", "Ctrl-C", "F13"}) {
    EXPECT_THAT([&] { emulator.press(name); },
                ThrowsMessage<InputError>(HasSubstr("there is no key \"" + name + '"')));
  }
  EXPECT_EQ(emulator.take_input(), "");
}

TEST(Keyboard, BracketsAPasteOnlyIfAskedTo) {
  Emulator emulator({10, 2});
  emulator.paste("a\r\nb\nc");
  EXPECT_EQ(emulator.take_input(), "a\rb\rc");
  emulator.feed("\x1b[?2004h");
  emulator.paste("a\nb");
  EXPECT_EQ(emulator.take_input(), "\x1b[200~a\rb\x1b[201~");
  EXPECT_THAT([&] { emulator.paste("a\x1b[201~"); },
              ThrowsMessage<HarnessError>(HasSubstr("escape character")));
}

}  // namespace
}  // namespace qa::test
