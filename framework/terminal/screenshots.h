// Screens as evidence.
#pragma once

#include <string>

#include "qa/mock/redactor.h"
#include "qa/screen.h"

namespace qa {

// A screen that shows a secret is drawn again from its masked text, and loses its colours.
Screen WithoutSecrets(Screen screen, const mock::Redactor& redactor);

// Writes <stem>.txt and <stem>.svg for the running scenario, and has the report show the picture.
void StoreScreenshot(const Screen& screen, const std::string& stem, const std::string& title);

}  // namespace qa
