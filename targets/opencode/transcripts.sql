WITH
  parts AS (
    SELECT part.session_id AS session, part.message_id || part.id AS place, message.data ->> 'role' AS role,
      part.data ->> 'type' AS type, part.data AS data
    FROM part JOIN message ON message.id = part.message_id),
  found(session, place, kind, text, id, name) AS (
    SELECT id, '', 'session', parent_id, NULL, NULL FROM session
    UNION ALL
    SELECT session, place, iif(role = 'user', 'prompt', 'reply'), data ->> 'text', NULL, NULL
    FROM parts WHERE type = 'text' AND data ->> 'text' != '' AND NOT coalesce(data ->> 'synthetic', 0)
    UNION ALL
    SELECT session, place, 'end', NULL, NULL, NULL FROM parts WHERE type = 'step-finish' AND data ->> 'reason' = 'stop'
    UNION ALL
    SELECT session, place, 'call', data -> '$.state.input', data ->> 'callID', data ->> 'tool' FROM parts WHERE type = 'tool'
    UNION ALL
    SELECT session, place,
      iif(data ->> '$.state.status' = 'completed' AND coalesce(data ->> '$.state.metadata.exit', 0) = 0, 'success', 'failure'),
      coalesce(data ->> '$.state.output', data ->> '$.state.error'), data ->> 'callID', NULL
    FROM parts WHERE type = 'tool' AND data ->> '$.state.status' IN ('completed', 'error'))
SELECT session, kind, text, id, name FROM found ORDER BY session, place
