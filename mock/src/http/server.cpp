#include "http/server.h"

#include <sys/socket.h>

#include <future>
#include <mutex>
#include <system_error>
#include <thread>

#include <boost/asio/executor_work_guard.hpp>
#include <boost/asio/steady_timer.hpp>

#include "http/connection.h"

namespace qa::mock {

class HttpServer::Listener {
 public:
  Listener(const Options& options, Handler handler)
      : shared_{.handler = std::move(handler), .max_body_bytes = options.max_body_bytes} {
    try {
      endpoint_ = {asio::ip::make_address(options.address),
                   static_cast<unsigned short>(options.port)};
      const int socket = options.socket >= 0 ? options.socket
                                             : ::socket(endpoint_.protocol().family(),
                                                        SOCK_STREAM | SOCK_CLOEXEC, 0);
      acceptor_.assign(endpoint_.protocol(), socket);
      acceptor_.non_blocking(true);
      acceptor_.set_option(Socket::reuse_address(true));
      acceptor_.bind(endpoint_);
      acceptor_.listen();
      endpoint_ = acceptor_.local_endpoint();
    } catch (const boost::system::system_error& error) {
      throw std::system_error(error.code().value(), std::generic_category(),
                              fmt::format("cannot listen on {}:{}", options.address, options.port));
    }
    await_clients();
  }

  void start() {
    thread_ = std::thread([this] {
      const auto busy = asio::make_work_guard(io_);
      io_.run();
    });
  }

  const asio::ip::tcp::endpoint& endpoint() const { return endpoint_; }
  asio::io_context& context() { return io_; }

  void post(std::function<void()> task) { asio::post(io_, std::move(task)); }

  void post_after(std::chrono::milliseconds delay, std::function<void()> task) {
    const auto timer = std::make_shared<asio::steady_timer>(io_, delay);
    timer->async_wait([timer, task = std::move(task)](ErrorCode) { task(); });
  }

  void set_accepting(bool accepting) {
    const auto change = [this, accepting] {
      if (std::exchange(shared_.accepting, accepting) == accepting) return;
      accepting ? resume() : refuse();
    };
    if (io_.get_executor().running_in_this_thread()) return change();
    const std::scoped_lock lock(thread_mutex_);
    if (!thread_.joinable()) return;
    std::packaged_task<void()> task(change);
    post(std::ref(task));
    task.get_future().get();
  }

  void stop() {
    const std::scoped_lock lock(thread_mutex_);
    if (!thread_.joinable()) return;
    io_.stop();
    thread_.join();
    ErrorCode ignored;
    acceptor_.close(ignored);
    for (const auto& connection : std::exchange(shared_.open, {})) connection->close();
  }

 private:
  void await_clients() {
    acceptor_.async_wait(Socket::wait_read, [this](ErrorCode error) {
      if (!error) accept_clients();
    });
  }

  // Asio's own accept would leave the descriptor open in a child that another thread spawns.
  void accept_clients() {
    if (!shared_.accepting) return;
    int client = -1;
    while ((client = ::accept4(acceptor_.native_handle(), nullptr, nullptr, SOCK_CLOEXEC)) >= 0) {
      std::make_shared<Connection>(Socket(io_, endpoint_.protocol(), client), shared_)->start();
    }
    if (errno == EMFILE || errno == ENFILE) {
      post_after(std::chrono::milliseconds(20), [this] { accept_clients(); });
    } else {
      await_clients();
    }
  }

  // A listening socket that is shut down refuses clients. It also gives up a port that the kernel
  // chose, so that one is bound again; a port that was asked for stays bound.
  void refuse() {
    ErrorCode ignored;
    acceptor_.cancel();
    ::shutdown(acceptor_.native_handle(), SHUT_RD);
    acceptor_.bind(endpoint_, ignored);
    for (const auto& connection : std::unordered_set(shared_.open)) {
      if (connection->idle()) connection->close();
    }
  }

  void resume() {
    acceptor_.listen();
    await_clients();
  }

  asio::io_context io_{1};
  asio::basic_socket_acceptor<asio::ip::tcp, asio::io_context::executor_type> acceptor_{io_};
  asio::ip::tcp::endpoint endpoint_;
  Connection::Shared shared_;
  std::mutex thread_mutex_;
  std::thread thread_;
};

HttpServer::HttpServer(const Options& options, Handler handler)
    : listener_(std::make_unique<Listener>(options, std::move(handler))) {}

HttpServer::~HttpServer() { stop(); }

void HttpServer::start() { listener_->start(); }

int HttpServer::port() const { return listener_->endpoint().port(); }

std::string HttpServer::authority() const {
  const asio::ip::address address = listener_->endpoint().address();
  return address.is_v6() ? fmt::format("[{}]:{}", address.to_string(), port())
                         : fmt::format("{}:{}", address.to_string(), port());
}

asio::io_context& HttpServer::context() { return listener_->context(); }

void HttpServer::post(std::function<void()> task) { listener_->post(std::move(task)); }

void HttpServer::post_after(std::chrono::milliseconds delay, std::function<void()> task) {
  listener_->post_after(delay, std::move(task));
}

void HttpServer::set_accepting(bool accepting) { listener_->set_accepting(accepting); }

void HttpServer::stop() { listener_->stop(); }

}  // namespace qa::mock
