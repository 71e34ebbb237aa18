#pragma once

#include <functional>
#include <string>

namespace qa {

// Makes GoogleTest's stock printer show each failure masked by `redact`, and with no effect on the
// terminal, CTest or a CI system. A plain EXPECT_* may quote whatever the agent wrote.
void MakeStockPrinterSafe(std::function<std::string(std::string)> redact);

}  // namespace qa
