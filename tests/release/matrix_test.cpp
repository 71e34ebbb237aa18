#include "release/matrix.h"

#include <algorithm>
#include <random>
#include <string>
#include <vector>

#include <fmt/core.h>
#include <gmock/gmock.h>

#include "qa/mock/json.h"
#include "support/message_of.h"
#include "support/scratch.h"

namespace qa {
namespace {

using namespace testing;

const std::string kHead =
    "| Row id | Feature | Modality | Entry point | Pass criterion | Witness |\n|-|-|-|-|-|-|\n";

Matrix Read(const std::string& text) {
  const test::Scratch scratch;
  return ReadMatrix(scratch.write("matrix.md", text));
}

std::string Refusal(const std::string& text) {
  return test::MessageOf<InputError>([&] { Read(text); });
}

TEST(Matrix, ProseOtherTablesMarkupCaseAndCrlfMakeNoDifference) {
  const Matrix matrix =
      Read("\xEF\xBB\xBF# Plan\r\n\r\n| Row id | Note |\r\n|-|-|\r\n| other | x |\r\n\r\n```\r\n" +
           kHead +
           "| fenced |\r\n```\r\n\r\nSome prose.\r\n\r\n"
           "**ROW-ID** | feature | Owner | MODALITY | entry_point | Pass  criterion | "
           "witness\r\n:-|-:|-|-|-|-|-\r\n"
           "`one` | a \\| b | me | `x \\| y` | [run](u) | *ok* |\r\n");

  EXPECT_THAT(matrix.columns, ElementsAre("ROW-ID", "feature", "Owner", "MODALITY", "entry_point",
                                          "Pass  criterion", "witness"));
  EXPECT_THAT(matrix.rows,
              ElementsAre(FieldsAre("one", 17,
                                    ElementsAre("one", "a | b", "me", "x | y", "run", "ok", ""))));
}

TEST(Matrix, SeveralTablesAreOneListWhateverTheOrderOfTheirColumns) {
  const Matrix matrix =
      Read(kHead +
           "| a | f |\n\n## More\n\n| Owner | Feature | Row id | Modality | Entry point | Pass "
           "criterion | Witness |\n|-|-|-|-|-|-|-|\n| me | g | b |\n");

  EXPECT_THAT(matrix.rows,
              ElementsAre(FieldsAre("a", 3, ElementsAre("a", "f", "", "", "", "", "")),
                          FieldsAre("b", 9, ElementsAre("b", "g", "", "", "", "", "me"))));
}

TEST(Matrix, AMistakeIsRefusedWithItsLine) {
  EXPECT_THAT(Refusal(kHead + "| a-1 |\n| A-1 |\n"),
              HasSubstr("matrix.md:4: the row id \"A-1\" is on line 3 too"));
  EXPECT_THAT(Refusal(kHead + "| | f |\n"), HasSubstr("matrix.md:3: the row has no id"));
  EXPECT_THAT(Refusal(kHead + "| a |\n\n| b | f |\n"),
              HasSubstr("matrix.md:5: this looks like a row"));
  EXPECT_THAT(Refusal("| Row id | Feature | Modality | Entry point | Pass criteria | Witness "
                      "|\n|-|-|-|-|-|-|\n"),
              HasSubstr("lacks the column pass criterion"));
  EXPECT_THAT(Refusal("Only prose."), HasSubstr("no table with rows"));
  EXPECT_THAT(Refusal(std::string("\xFF\xFE|\0", 4)), HasSubstr("UTF-16"));
  EXPECT_THAT(Refusal(std::string(2 << 20, 'x')), HasSubstr("larger than the limit"));
}

const std::string kFirst = kHead + "| a | f | m | e | p | w |\n";
const std::string kRow = "| b | g | m | e | p | w |\n";

TEST(Matrix, ARowThatMarkdownWouldDropIsRefusedWithItsLine) {
  for (const char* before : {"<!-- later -->\n", "<!-- later --> ", "<!-- never closed\n",
                             "## More\n", "\n## More\n\n", "    ", "\t", "\nSome prose.\n", "---\n",
                             "> ", "- ", "<details>\n", "```\n", "\n| Key | Note |\n|-|-|\n"}) {
    const std::string text = fmt::format("{}{}{}", kFirst, before, kRow);
    EXPECT_THAT(Refusal(text),
                HasSubstr("matrix.md:" + std::to_string(std::ranges::count(text, '\n')) +
                          ": this looks like a row"))
        << before;
  }
  EXPECT_THAT(Refusal(kFirst + "\nb | g | m | e | p | w\n"),
              HasSubstr(":5: this looks like a row"));
  EXPECT_THAT(Refusal(kFirst + "\r\n\r| b\r"), HasSubstr(":6: this looks like a row"));
  EXPECT_THAT(Refusal(kFirst + "\n" + kRow + kHead), HasSubstr(":5: this looks like a row"));
  EXPECT_THAT(Refusal(kHead + "| a | f | m | e | p | w |" + kRow),
              HasSubstr(":3: the line holds two rows"));
}

TEST(Matrix, AMalformedSecondTableIsRefusedWithItsLine) {
  const std::string header = kHead.substr(0, kHead.find('\n') + 1);
  const std::string dashes = kHead.substr(header.size());
  for (const std::string& start :
       {header, header + "|-|-|-|\n", header + "|=|=|=|=|=|=|\n",
        fmt::format("{}\n{}", header, dashes),
        "| ID | Feature | Kind | Entry | Criterion | Witness |\n" + dashes,
        "| c | h | m | x | y | z |\n" + dashes, "| | | | | | |\n" + dashes,
        std::string("| Row id | Feature | Witness |\n|-|-|-|\n")}) {
    EXPECT_THAT(Refusal(fmt::format("{}\n{}{}", kFirst, start, kRow)), HasSubstr("matrix.md:5: "))
        << start;
  }
}

TEST(Matrix, WhateverStandsAroundThemNoRowIsDropped) {
  const std::vector<std::string> pieces = {"\n",
                                           "\n",
                                           "\r\n",
                                           "\r",
                                           "  ",
                                           "    ",
                                           "> ",
                                           "- ",
                                           "# Part\n",
                                           "Prose.\n",
                                           "<!-- note -->",
                                           "<div>\n",
                                           "===\n",
                                           "[a]: b\n",
                                           kHead,
                                           "\n" + kHead,
                                           "\n| Key | Note |\n|-|-|\n",
                                           "|-|-|-|-|-|-|\n"};
  std::mt19937 random(13);
  int accepted = 0;
  for (int round = 0; round < 300; ++round) {
    std::string text = kFirst;
    std::vector<std::string> ids = {"a"};
    while (ids.size() < 3) {
      for (auto count = random() % 4; count > 0; --count) text += pieces[random() % pieces.size()];
      text +=
          "| " + ids.emplace_back("r" + std::to_string(ids.size())) + " | f | m | e | p | w |\n";
    }
    try {
      const Matrix matrix = Read(text);
      ++accepted;
      for (const std::string& id : ids)
        ASSERT_THAT(matrix.rows, Contains(Field(&MatrixRow::id, id))) << text;
    } catch (const InputError& error) {
      ASSERT_THAT(error.what(), ContainsRegex("matrix.md:[1-9]")) << text;
    }
  }
  EXPECT_GT(accepted, 30);
}

TEST(Matrix, WhatOnlyHasBarsInItIsNoRow) {
  for (const std::string& after :
       {fmt::format("<!-- {0}{0}-->", kRow), fmt::format("~~~\n{}~~~", kRow),
        std::string("One of CLI | RPC | npm, or `a|b|c|d|e|f`."),
        std::string("    src\n    |-- a.ts\n    |\n"), "Later:\n" + kHead,
        std::string("| Host | Version | System | Node | Owner | Feature |\n|-|-|-|-|-|-|\n") +
            kRow}) {
    EXPECT_THAT(Read(fmt::format("{}\n{}", kFirst, after)).rows, SizeIs(1)) << after;
  }
  EXPECT_THAT(Read(kFirst + "  " + kRow).rows, SizeIs(2));
}

}  // namespace
}  // namespace qa
