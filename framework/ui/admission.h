// Who may use the page. It starts programs, so another user or another site must not reach it.
#pragma once

#include <string>

#include "http/server.h"

namespace qa::ui {

// Why the request is refused; empty if it is not.
std::string WhyNotAdmitted(const mock::HttpRequest& request, int port, const std::string& token);

// The value of a parameter in the query of `target`, still encoded. Empty if there is none.
std::string QueryValue(const std::string& target, const std::string& name);

}  // namespace qa::ui
