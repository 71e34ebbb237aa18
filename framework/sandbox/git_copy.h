// The ways in which a copied git repository could still lead to the original. They follow
// gitrepository-layout(5), so git need not be installed and none of its hooks runs.
#pragma once

#include <filesystem>

namespace qa {

bool IsGitDirectory(const std::filesystem::path& directory);

// If `pointer` is the .git file of a linked worktree or a submodule, makes `to` a whole repository
// with that checkout's branch and index, and returns true.
bool CopyRepositoryBehind(const std::filesystem::path& pointer, const std::filesystem::path& to);

// If `copy` was made of a git folder, takes in the objects that it borrows, and cuts its ties to
// work trees and its way to push to the original's remotes.
void DetachIfRepository(const std::filesystem::path& original, const std::filesystem::path& copy);

}  // namespace qa
