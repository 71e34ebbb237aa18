-- A child's events are in its parent's file, with an "agentId".
WITH
  roots AS (SELECT file, entry ->> '$.data.sessionId' AS root FROM lines WHERE entry ->> 'type' = 'session.start'),
  events AS (
    SELECT file, number, root, coalesce(entry ->> 'agentId', root) AS session, entry ->> 'type' AS type, entry -> 'data' AS data
    FROM lines JOIN roots USING (file)),
  found(file, number, session, kind, text, id, name) AS (
    SELECT file, number, session, 'session', nullif(root, session), NULL, NULL
    FROM events WHERE type IN ('session.start', 'subagent.started')
    UNION ALL
    SELECT file, number, session, 'prompt', data ->> 'content', NULL, NULL
    FROM events WHERE type = 'user.message' AND coalesce(data ->> 'source', '') != 'system'
    UNION ALL
    SELECT file, number, session, 'reply', data ->> 'content', NULL, NULL
    FROM events WHERE type = 'assistant.message' AND data ->> 'content' != ''
    UNION ALL
    SELECT file, number, session, 'end', NULL, NULL, NULL
    FROM events WHERE type = 'assistant.message' AND json_array_length(data, '$.toolRequests') = 0
    UNION ALL
    SELECT file, number, session, 'call', data -> 'arguments', data ->> 'toolCallId', data ->> 'toolName'
    FROM events WHERE type = 'tool.execution_start'
    UNION ALL
    SELECT file, number, session, iif(data ->> 'success' AND coalesce(data ->> '$.shellExecution.exitCode', 0) = 0, 'success', 'failure'),
      coalesce(data ->> '$.result.content', data ->> '$.error.message'), data ->> 'toolCallId', NULL
    FROM events WHERE type = 'tool.execution_complete')
SELECT session, kind, text, id, name, file FROM found ORDER BY file, number
