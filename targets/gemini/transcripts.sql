-- A file is a log of changes. A later message replaces an earlier one with its id, and a "$set" of
-- "messages" replaces all before it.
WITH
  sessions AS (
    SELECT file, entry ->> 'sessionId' AS session, entry ->> 'kind' AS role
    FROM lines WHERE entry ->> 'sessionId' IS NOT NULL GROUP BY file),
  resets AS (
    SELECT file, max(number) AS number FROM lines WHERE entry -> '$."$set".messages' IS NOT NULL GROUP BY file),
  versions AS (
    SELECT file, number + part.key / 1e6 AS place, part.value AS message
    FROM resets JOIN lines USING (file, number), json_each(entry, '$."$set".messages') AS part
    UNION ALL
    SELECT lines.file, lines.number, entry FROM lines LEFT JOIN resets USING (file)
    WHERE entry ->> 'type' IS NOT NULL AND lines.number > coalesce(resets.number, 0)),
  messages AS (
    SELECT file, first AS place, message FROM (
      SELECT *, min(place) OVER same AS first, max(place) OVER same AS last FROM versions
      WINDOW same AS (PARTITION BY file, message ->> 'id'))
    WHERE place = last),
  texts AS (
    SELECT file, place, message ->> 'type' AS author, message -> 'toolCalls' AS calls,
      iif(json_type(message, '$.content') = 'array',
        (SELECT group_concat(value ->> 'text', '') FROM json_each(message, '$.content')),
        message ->> 'content') AS text
    FROM messages),
  calls AS (
    SELECT file, place, value AS call, substr(value ->> 'id', length(value ->> 'name') + 3) AS id
    FROM messages, json_each(message, '$.toolCalls')),
  events(file, place, kind, text, id, name) AS (
    -- A child's file lies in a folder that is named after its parent.
    SELECT file, 0, 'session', iif(role = 'subagent', substr(file, -79, 36), NULL), NULL, NULL FROM sessions
    UNION ALL
    SELECT file, place, 'prompt', text, NULL, NULL FROM texts WHERE author = 'user' AND text NOT LIKE '<session_context>%'
    UNION ALL
    SELECT file, place, 'reply', text, NULL, NULL FROM texts WHERE author = 'gemini' AND text != ''
    UNION ALL
    SELECT file, place, 'end', NULL, NULL, NULL FROM texts WHERE author = 'gemini' AND text != '' AND calls IS NULL
    UNION ALL
    SELECT file, place, 'call', call -> 'args', id, call ->> 'name' FROM calls
    UNION ALL
    SELECT file, place, iif(call ->> 'status' = 'success', 'success', 'failure'),
      coalesce(call ->> '$.result[0].functionResponse.response.output', call ->> '$.result[0].functionResponse.response.error'), id, NULL
    FROM calls)
SELECT session, kind, text, id, name, file FROM events JOIN sessions USING (file) ORDER BY file, place
