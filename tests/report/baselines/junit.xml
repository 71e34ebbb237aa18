<?xml version="1.0" encoding="UTF-8"?>
<testsuites name="QA Lanes" tests="6" failures="1" errors="1" skipped="2" time="6.240">
  <testsuite name="task" tests="3" failures="1" errors="0" skipped="0" time="3.120">
    <properties>
      <property name="verdict" value="DO-NOT-SHIP" />
      <property name="run" value="r1" />
    </properties>
    <testcase name="Task.Answer/codex" classname="task" time="1.040" />
    <testcase name="Task.Answer/pi" classname="task" file="lanes/task/spawn.cpp" line="12" time="1.040">
      <failure message="FAIL: the answer was lost" type="FAIL">the answer was lost
witness: the parent saw it
  expected: is 42
  observed: ["a &lt; b"]
evidence: /evidence/run/Task.Answer@pi/attempt-1
rerun: lane_task --gtest_filter=Task.Answer/pi</failure>
    </testcase>
    <testcase name="Task.Retry/fast/codex" classname="task" time="1.040">
      <system-out>PASS, flaky: attempt 1 of 2 was UNTESTED: it went otherwise
evidence: /evidence/run/Task.Retry@fast@codex/attempt-2
rerun: lane_task --gtest_filter=Task.Retry/fast/codex</system-out>
    </testcase>
  </testsuite>
  <testsuite name="team" tests="3" failures="0" errors="1" skipped="2" time="3.120">
    <properties>
      <property name="verdict" value="DO-NOT-SHIP" />
      <property name="run" value="r1" />
    </properties>
    <testcase name="Team.Idle" classname="team" time="1.040">
      <error message="UNTESTED: it went otherwise" type="UNTESTED">it went otherwise
evidence: /evidence/run/Team.Idle/attempt-1
rerun: lane_task --gtest_filter=Team.Idle</error>
    </testcase>
    <testcase name="Team.Mail/codex" classname="team" time="1.040">
      <skipped message="FAIL, known: lost (observed: it went otherwise)">lost (observed: it went otherwise)
evidence: /evidence/run/Team.Mail@codex/attempt-1
rerun: lane_task --gtest_filter=Team.Mail/codex</skipped>
    </testcase>
    <testcase name="Team.Mail/pi" classname="team" time="1.040">
      <skipped message="SKIPPED: it went otherwise">it went otherwise
evidence: /evidence/run/Team.Mail@pi/attempt-1
rerun: lane_task --gtest_filter=Team.Mail/pi</skipped>
    </testcase>
  </testsuite>
</testsuites>
