// The scenarios that bench_overhead times. BENCH_SIZE says how much of a thing there is to be.
#include <netinet/in.h>
#include <sys/socket.h>
#include <unistd.h>

#include <algorithm>
#include <cstdlib>
#include <fstream>
#include <thread>

#include "qa/scenario.h"

namespace qa {
namespace {

using namespace testing;

int Size() {
  const char* size = std::getenv("BENCH_SIZE");
  return size == nullptr ? 1 : std::stoi(size);
}

Cases<int> Numbered() {
  Cases<int> cases;
  for (int number = 0; number < Size(); ++number) cases.push_back({std::to_string(number), number});
  return cases;
}

QA_SCENARIO_P(Overhead, SpawnsTrue, Numbered(), .runs = Runs::kWithoutTarget) {
  QA_WITNESS("it ran", processes().run({{"true"}}).exit()->succeeded(), IsTrue());
}

QA_SCENARIO(Overhead, OneTurn) {
  mock().conversation("main").then(Say("done"));
  QA_WITNESS("the answer", agent().run("start").answer(), Eq("done"));
}

QA_SCENARIO(Overhead, Events, .runs = Runs::kWithoutTarget) {
  for (int number = 0, size = Size(); number < size; ++number)
    QA_WITNESS("a number", number, Ge(0));
}

QA_SCENARIO(Overhead, Requests, .runs = Runs::kWithoutTarget) {
  auto& model = mock().conversation("main").then(Say("done").repeated());
  const std::string body = R"({"model": "m", "messages": [{"role": "user", "content": "start"}]})";
  const std::string request =
      "POST /v1/chat/completions HTTP/1.1\r\ncontent-length: " + std::to_string(body.size()) +
      "\r\n\r\n" + body;
  const int client = processes().tcp_socket();
  const sockaddr_in address = {AF_INET, htons(mock().port()), {htonl(INADDR_LOOPBACK)}};
  ASSERT_EQ(connect(client, reinterpret_cast<const sockaddr*>(&address), sizeof address), 0);
  for (int number = 1, size = Size(); number <= size; ++number) {
    std::array<char, 4096> reply{};
    ASSERT_GT(write(client, request.data(), request.size()), 0);
    wait_for_requests(model, number);
    ASSERT_GT(read(client, reply.data(), reply.size()), 0);
  }
  close(client);
  QA_WITNESS("the requests", model.request_count(), Eq(Size()));
}

// The delay lets the wait fall asleep first.
QA_SCENARIO(Overhead, WakesOnAFile, .runs = Runs::kWithoutTarget) {
  std::vector<double> latencies;
  for (int round = 0; round < 200; ++round) {
    const std::filesystem::path file = sandbox().project() / std::to_string(round);
    Clock::time_point written;
    std::thread writer([&] {
      std::this_thread::sleep_for(Duration(5));
      written = Clock::now();
      std::ofstream(file) << "x";
    });
    wait_for_file(file);
    const Clock::time_point woken = Clock::now();
    writer.join();
    latencies.push_back(std::chrono::duration<double, std::milli>(woken - written).count());
  }
  std::ranges::sort(latencies);
  QA_WITNESS("p50 and p95", std::vector({latencies.at(99), latencies.at(189)}), SizeIs(2));
}

}  // namespace
}  // namespace qa
