#include "base/line_endings.h"

#include <gmock/gmock.h>

#include "qa/errors.h"
#include "support/scratch.h"

namespace qa {
namespace {

TEST(LineEndings, ACrlfScriptIsRejectedOnlyWhereItCannotRun) {
  const test::Scratch scratch;
  scratch.write("crlf.sh", "echo a\r\n");
  scratch.write("crlf.js", "#!/usr/bin/env node\r\n");
  scratch.write("lf.sh", "#!/bin/sh\ncat <<END\na\r\nEND\n");
  using Arguments = std::vector<std::string>;
  for (const Arguments& command : {Arguments{"./crlf.js"}, Arguments{"/bin/sh", "crlf.sh"},
                                   Arguments{"bash", "-eo", "pipefail", "crlf.sh"}}) {
    EXPECT_THAT([&] { RejectCrlfScript(command, scratch.path()); },
                testing::ThrowsMessage<InputError>(testing::HasSubstr("Windows line endings")));
  }
  for (const Arguments& command : {Arguments{"node", "crlf.js"}, Arguments{"./lf.sh"},
                                   Arguments{"sh", "lf.sh", "crlf.sh"}, Arguments{"sh"}})
    EXPECT_NO_THROW(RejectCrlfScript(command, scratch.path()));
}

}  // namespace
}  // namespace qa
