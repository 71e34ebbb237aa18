// What the live page does to a stage.
#pragma once

#include "qa/mock/provider.h"
#include "wait/remote.h"

namespace qa {

// Lets the user hold each reply. `remote` must outlive the provider.
void StepThrough(mock::Provider& provider, Remote& remote);
// Says in the current attempt's result, and so in the verdict, that it did not run by itself.
void NoteTheUsersPart(const Remote& remote);

}  // namespace qa
