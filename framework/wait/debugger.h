#pragma once

namespace qa {

// Whether a debugger, or any other tracer, is attached to this process.
bool IsTraced();

}  // namespace qa
