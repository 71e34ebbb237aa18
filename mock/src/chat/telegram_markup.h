// The Bot API's three kinds of markup, as far as it takes to refuse what Telegram refuses.
#pragma once

#include <string>
#include <string_view>

namespace qa::mock::telegram {

// What a reader sees of `text` under this parse_mode, which may be empty. Throws Error.
std::string WithoutMarkup(std::string_view text, std::string_view mode);

}  // namespace qa::mock::telegram
