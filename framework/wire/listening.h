// Ports and sockets on which a server of the sandbox is to listen.
#pragma once

#include <memory>

#include "base/files.h"
#include "qa/client.h"
#include "sandbox/lease.h"

namespace qa {

struct LeasedPort {
  int number = 0;
  std::unique_ptr<Lease> lease;
};

// No other scenario gets this port while the lease lasts. Throws HarnessError if the sandbox shares
// the machine's ports and another program has this one: its server must not be taken for ours.
LeasedPort LeasePort(int number, Processes& processes);
// The same for a port that is free, and below those that the kernel hands out by itself.
LeasedPort LeaseFreePort(Processes& processes);

// The ports that this process chose, or had chosen, and that therefore differ in every run. Any
// thread.
void RecordAllocatedPort(int port);
bool IsAllocatedPort(int port);

// A socket that is connected to 127.0.0.1 of the sandbox's network; empty if that was refused. Any
// thread.
Descriptor ConnectToPort(Processes& processes, int port);

// For a server that does not say when it is ready. Hopeless once `server` has ended.
void WaitUntilListening(Processes& processes, const Endpoint& endpoint, const Process& server);

}  // namespace qa
