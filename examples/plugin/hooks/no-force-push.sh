#!/bin/sh
# A hook for the moment before a tool runs. The agent describes the call on stdin, and takes the
# exit code 2 for a refusal.
if grep -Eq 'git +push[^"]* (--force|-f)'; then
  echo "no-force-push: this would overwrite what others have pushed" >&2
  exit 2
fi
