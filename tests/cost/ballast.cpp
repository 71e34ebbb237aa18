// Usage: cost_ballast MEBIBYTES   Two processes, each of which holds that much until stdin ends.
#include <sys/wait.h>
#include <unistd.h>

#include <cstdlib>
#include <vector>

int main(int /*argc*/, char** argv) {
  const pid_t child = fork();
  std::vector<char> ballast(std::strtoul(argv[1], nullptr, 10) << 20, '\n');
  if (write(STDOUT_FILENO, &ballast.back(), 1) != 1 || read(STDIN_FILENO, ballast.data(), 1) != 0)
    return 1;
  if (child > 0) waitpid(child, nullptr, 0);
  return 0;
}
