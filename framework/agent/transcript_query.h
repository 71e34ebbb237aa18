// Reads transcripts of any form with a query that a target brings; see docs/adding-an-agent.md.
#pragma once

#include <filesystem>

#include "qa/driver.h"

namespace qa {

// `store` is an SQLite database, or a folder of *.jsonl files, which the query sees as the table
// lines(file, number, entry). Throws InputError, naming `query_file`, if the query fails.
StoredTranscripts QueryTranscripts(const std::filesystem::path& store,
                                   const std::filesystem::path& query_file);

}  // namespace qa
