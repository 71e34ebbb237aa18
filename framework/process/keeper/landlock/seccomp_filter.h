#pragma once

#include "base/files.h"

namespace qa::keeper {

// Makes the kernel suspend the calls of GetSupervisedSyscalls() for the calling thread and all that
// it starts. Returns the listener on which they arrive; empty, with errno set, on failure.
Descriptor InstallSeccompFilter();

// Throws Refusal unless this process can install that filter in a child and read its memory.
void RequireSupervision();

}  // namespace qa::keeper
