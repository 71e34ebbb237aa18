// What one process of the agent stores, and a later one finds.
#include "qa/scenario.h"

namespace qa {
namespace {

using namespace testing;

struct Topic {
  std::string fact;  // A random word ends it.
  std::string related;
  std::string unrelated;
};

const Topic kEnglish = {"The staging cluster uses the deploy passphrase ",
                        "Which deploy passphrase does the staging cluster use?",
                        "Suggest a name for my kitten."};
const Topic kKorean = {
    "스테이징 서버의 배포 암호는 다음과 같다: ", "스테이징 서버의 배포 암호는 무엇인가요?",
    "새끼 고양이 이름을 추천해 주세요."};
const Cases<Topic> kLanguages = {{"english", kEnglish}, {"korean", kKorean}};

void Store(const std::string& fact) {
  const std::string prompt = Scenario::token("prompt");
  auto& model = Scenario::mock().conversation("storing", FirstPrompt(prompt));
  model.then(Scenario::target().call("remember", {{"text", fact}})).then(Say("noted"));
  Scenario::agent().run(prompt);
}

QA_SCENARIO_P(Memory, FactComesBackOnARelatedPromptOnly, kLanguages, .needs = {"memory"}) {
  const std::string secret = token("word");
  auto& unrelated = mock().conversation("unrelated", FirstPrompt(param().unrelated)).then(Say("a"));
  auto& related = mock().conversation("related", FirstPrompt(param().related)).then(Say("b"));
  Store(param().fact + secret);

  agent().run(param().related);
  agent().run(param().unrelated);

  QA_WITNESS("a new process has the whole fact for a related prompt",
             related.last_request().mentions(param().fact + secret), IsTrue());
  QA_WITNESS("not for an unrelated one", unrelated.last_request().mentions(secret), IsFalse());
}

QA_SCENARIO(Memory, SearchFindsAFactOfAnEarlierProcess, .needs = {"memory"}) {
  const std::string secret = token("word");
  const std::string prompt = token("asking");
  auto& model = mock().conversation("searching", FirstPrompt(prompt));
  for (const std::string& query : {kEnglish.unrelated, kEnglish.related})
    model.then(target().call("recall", {{"query", query}}));
  model.then(Say("done"));
  Store(kEnglish.fact + secret);

  agent().run(prompt);

  QA_WITNESS("only the related search finds it", model.tool_results(),
             ElementsAre(Not(HasSubstr(secret)), HasSubstr(secret)));
}

}  // namespace
}  // namespace qa
