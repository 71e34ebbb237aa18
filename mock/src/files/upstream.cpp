// Forward(): from the agent's request to the real provider's, and back.
#include <algorithm>

#include <fmt/ranges.h>

#include "base/credentials.h"
#include "base/pattern.h"
#include "base/settings.h"
#include "base/text.h"
#include "dialect/body.h"
#include "dialect/fields.h"
#include "dialect/routes.h"
#include "files/aliasing.h"
#include "http/client.h"
#include "qa/mock/cassette.h"
#include "qa/mock/redactor.h"
#include "reply/reader.h"
#include "script/names.h"

namespace qa::mock {
namespace {

// A base URL is given with or without its version, and the agent's path always has one.
std::string UpstreamPath(const Request& request, const Upstream& upstream, std::string base) {
  static const Pattern kVersionAtStart(R"(/v\d\w*(/.*))");
  static const Pattern kVersion(R"(/v\d\w*(/|$))");
  if (base.ends_with('/')) base.pop_back();
  std::string path(WithoutQuery(request.path));
  if (const auto versioned = kVersionAtStart.match(path); versioned && kVersion.find(base))
    path = versioned->value();
  if (request.dialect == Dialect::kGemini && !upstream.model.empty()) {
    path.replace(path.rfind(':') - request.model.size(), request.model.size(), upstream.model);
  }
  return base + path;
}

// The base URL's parameters, and then those of the agent that it does not have.
std::string UpstreamQuery(const Request& request, const std::string& base, bool has_own_key) {
  const auto name_of = [](const std::string& pair) { return pair.substr(0, pair.find('=')); };
  std::vector<std::string> pairs = SplitList(base, "&");
  for (const std::string& pair :
       SplitList(request.path.substr(WithoutQuery(request.path).size()), "?&")) {
    const std::string name = name_of(pair);
    if (std::ranges::count(pairs, name, name_of) == 0 && !(has_own_key && IsSecretName(name)))
      pairs.push_back(pair);
  }
  return fmt::format("{}", fmt::join(pairs, "&"));
}

HttpCall CallFor(const Request& request, const Upstream& upstream, const Url& url) {
  HttpCall call = {
      .url = url, .headers = request.headers, .body = request.body, .timeout = upstream.timeout};
  const bool has_own_key = !upstream.api_key.empty() || !SecretsInside(url.query).empty();
  call.url.path = UpstreamPath(request, upstream, url.path);
  call.url.query = UpstreamQuery(request, url.query, has_own_key);
  for (const char* name : {"connection", "content-length", "expect", "host", "transfer-encoding"}) {
    call.headers.erase(name);
  }
  call.headers["accept-encoding"] = "identity";
  if (has_own_key)
    std::erase_if(call.headers, [](const auto& header) { return IsSecretName(header.first); });
  if (!upstream.api_key.empty()) {
    if (request.dialect == Dialect::kAnthropic) {
      call.headers["x-api-key"] = upstream.api_key;
    } else if (request.dialect == Dialect::kGemini) {
      call.headers["x-goog-api-key"] = upstream.api_key;
    } else {
      call.headers["authorization"] = "Bearer " + upstream.api_key;
    }
  }
  if (!upstream.model.empty() && request.dialect != Dialect::kGemini) {
    Json body = ParseBody(request.body).json;
    body["model"] = upstream.model;
    call.body = Dump(body);
  }
  return call;
}

// One exchange. A stream is passed on as it arrives, but for its end: a client may leave as soon as
// it has that, and by then the reply must have been recorded.
class Forwarding {
 public:
  Forwarding(Upstream upstream, std::shared_ptr<const Request> request,
             std::function<void(Relayed)> pass)
      : upstream_(std::move(upstream)),
        request_(std::move(request)),
        pass_(std::move(pass)),
        reader_(*request_) {}

  void add(const HttpAnswer& answer, std::string_view piece) {
    unsent_ += piece;
    if (answer.status != 200) return;
    reader_.feed(piece);
    if (!request_->stream || reader_.ended() || unsent_.empty()) return;
    Relayed relayed = take_unsent(answer);
    relayed.last = false;
    pass_(std::move(relayed));
  }

  // Only a 400 is about the request. Any other error is about our key, our URL or their weather.
  void end(const HttpAnswer& answer, const std::string& error) {
    Relayed relayed = take_unsent(answer);
    const Hearing& heard = reader_.finish();
    if (answer.status != 200) relayed.body = without_credentials(relayed.body);
    if (heard.ended) {
      relayed.said = ToJson({.reply = heard.reply});
      relayed.unkept = fmt::format("{}", fmt::join(heard.unkept, ", "));
    } else if (!error.empty()) {
      relayed.trouble = fmt::format("the upstream {} failed: {}", upstream_.public_url(), error);
    } else if (answer.status == 400) {
      relayed.said = ToJson(HttpError(400, "", ArgumentsFrom(relayed.body)).data());
    } else {
      const std::string got = without_credentials(heard.error.empty() ? relayed.body : heard.error);
      relayed.trouble = fmt::format(
          "the upstream {} gave no whole reply, but HTTP {} and {}", upstream_.public_url(),
          answer.status, got.empty() ? "no end of one" : Dump(Excerpt(Redactor().text(got))));
    }
    pass_(std::move(relayed));
  }

 private:
  Relayed take_unsent(const HttpAnswer& answer) {
    Relayed relayed = {.status = answer.status, .body = std::exchange(unsent_, "")};
    for (const auto& [name, value] : answer.headers) {
      if (name == "content-type") relayed.content_type = value;
      if (name.starts_with("retry-after") || name == "x-should-retry")
        relayed.headers.emplace_back(name, value);
    }
    return relayed;
  }

  // An error may quote them, and the agent must never see them.
  std::string without_credentials(const std::string& text) const {
    Replacements masks;
    for (const std::string& secret : SecretsInside(upstream_.url))
      masks.emplace_back(secret, Redactor::kMask);
    if (upstream_.api_key.size() >= Redactor::kShortestSecret)
      masks.emplace_back(upstream_.api_key, Redactor::kMask);
    return Replace(text, masks);
  }

  const Upstream upstream_;
  const std::shared_ptr<const Request> request_;
  const std::function<void(Relayed)> pass_;
  ReplyReader reader_;
  std::string unsent_;
};

}  // namespace

Upstream Upstream::FromEnvironment() {
  return {Variable("QA_LIVE_URL"), Variable("QA_LIVE_API_KEY"), Variable("QA_LIVE_MODEL")};
}

std::string Upstream::public_url() const {
  static const Pattern kScheme(R"(^\w+://)");
  const std::optional<Match> scheme = kScheme.find(url);
  const std::string start = scheme ? scheme->text() : "";
  const std::size_t at = url.rfind('@');
  const std::size_t query = url.find_first_of("?#");
  // It cannot be told whether the password has a question mark, or the query an at sign.
  if (at != std::string::npos && query < at) return start + std::string(Redactor::kMask);
  const std::size_t host = at == std::string::npos ? start.size() : at + 1;
  return start + url.substr(host, query - host);
}

Step Forward(const Upstream& upstream) {
  const Url url = ParseUrl(upstream.url).value_or(Url());
  if (url.scheme != "http" && url.scheme != "https") {
    throw InputError(
        fmt::format("the upstream {} is no http or https URL", Dump(upstream.public_url())));
  }
  if (upstream.api_key.find_first_of("\r\n") != std::string::npos) {
    throw InputError("the upstream's API key holds a line break");
  }
  return Step(
      {.relay = [=](boost::asio::io_context& io, const std::shared_ptr<const Request>& request,
                    const std::function<void(Relayed)>& done) {
        const auto forwarding = std::make_shared<Forwarding>(upstream, request, done);
        Post(io, CallFor(*request, upstream, url),
             {std::bind_front(&Forwarding::add, forwarding),
              std::bind_front(&Forwarding::end, forwarding)});
      }});
}

}  // namespace qa::mock
