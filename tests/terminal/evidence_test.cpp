#include <fstream>

#include <gmock/gmock.h>
#include <pugixml.hpp>

#include "support/scratch.h"
#include "terminal/asciicast.h"
#include "terminal/emulator.h"
#include "terminal/picture.h"
#include "terminal/screenshots.h"

namespace qa::test {
namespace {

using namespace testing;

Screen ScreenAfter(std::string_view bytes) {
  Emulator emulator({20, 4});
  emulator.feed(bytes);
  return emulator.screen();
}

class PictureTest : public Test {
 protected:
  void draw(std::string_view bytes) {
    ASSERT_TRUE(document_.load_string(Picture(ScreenAfter(bytes)).c_str()));
  }
  std::string at(const std::string& path) const {
    return pugi::xpath_query(path.c_str()).evaluate_string(document_);
  }

 private:
  pugi::xml_document document_;
};

TEST_F(PictureTest, KeepsMarkupAsText) {
  draw("<script>&lt;]]>");
  EXPECT_THAT(at("//text"), StartsWith("<script>&lt;]]>"));
  EXPECT_EQ(at("count(//script)"), "0");
}

TEST_F(PictureTest, PutsEachCharacterInItsColumn) {
  draw("\r\na漢b");
  EXPECT_EQ(at("//text[.='漢']/@x"), "19");
  EXPECT_EQ(at("//text[.='漢']/@textLength"), "18");
  EXPECT_EQ(at("//text[starts-with(., 'b')]/@x"), "37");
  EXPECT_EQ(at("//text[.='a']/@y"), "42");
}

TEST_F(PictureTest, HasTheColoursAndStyles) {
  draw("\x1b[1;38;2;1;2;3;48;2;4;5;6mon\x1b[7moff\x1b[m");
  EXPECT_EQ(at("//text[.='on']/@fill"), "#010203");
  EXPECT_EQ(at("//text[.='on']/@font-weight"), "bold");
  EXPECT_EQ(at("//rect[@fill='#040506']/@width"), "18");
  EXPECT_EQ(at("//text[.='off']/@fill"), "#040506");
  EXPECT_EQ(at("//rect[@fill='#010203']/@width"), "27");
}

TEST(Screenshot, MasksASecretThatIsColouredOrWrapped) {
  mock::Redactor redactor;
  redactor.add_secret("hunter2hunter2");
  const auto masked = [&](const char* bytes) {
    return WithoutSecrets(ScreenAfter(bytes), redactor);
  };
  EXPECT_EQ(masked("a hunter2\x1b[1mhunter2\r\nb").text(), "a [redacted]\nb\n");
  EXPECT_EQ(masked("my key is hunter2hunter2").text(), "my key is [redacted]\n");
  EXPECT_TRUE(masked("\x1b[1mhunter2").rows[0][0].bold);
}

class AsciicastTest : public Test {
 protected:
  // Each event's code and data.
  std::vector<std::string> events() {
    cast.flush();
    std::ifstream file(folder.path() / "a.cast");
    std::string line;
    std::getline(file, line);
    EXPECT_EQ(Json::parse(line), Json({{"version", 2}, {"width", 20}, {"height", 4}}));
    std::vector<std::string> lines;
    for (double time = 0; std::getline(file, line);) {
      const Json event = Json::parse(line);
      const double before = std::exchange(time, event[0].get<double>());
      EXPECT_LE(before, time);
      lines.push_back(event[1].get<std::string>() + " " + event[2].get<std::string>());
    }
    return lines;
  }

  Scratch folder;
  Timeline timeline{folder.path()};
  Asciicast cast{timeline, "a.cast", {20, 4}, Clock::now()};
};

TEST_F(AsciicastTest, HasOutputAndResizesInOrder) {
  cast.output("one");
  cast.resize({30, 5});
  cast.output("\x1b[1m\"two\"\r\n");
  EXPECT_THAT(events(), ElementsAre("o one", "r 30x5", "o \x1b[1m\"two\"\r\n"));
}

TEST_F(AsciicastTest, MasksASecretThatIsEchoedLetterByLetter) {
  timeline.redactor().add_secret("hunter2");
  for (const char letter : std::string("a hunter2\rb")) cast.output({letter});
  EXPECT_THAT(events(), ElementsAre("o a [redacted]", "o \r", "o b"));
}

TEST_F(AsciicastTest, EndsAFloodWithAMarker) {
  for (int piece = 0; piece < 9; ++piece) cast.output(std::string(1 << 20, 'x') + '\n');
  EXPECT_THAT(events(), AllOf(SizeIs(8), Contains("m cut: too long")));
}

}  // namespace
}  // namespace qa::test
