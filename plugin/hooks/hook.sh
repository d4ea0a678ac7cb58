#!/bin/sh
# Pipes a hook's payload to Cairn and prints the reply. It always exits 0: exit 2 would block a prompt or loop Stop.
#   hook.sh event [AGENT [EVENT]]   any hook. The agent is Claude Code unless named; EVENT is for payloads that name none
#   hook.sh start [AGENT [EVENT]]   a conversation's start, which also says so if Cairn is out of reach
#   hook.sh headers                 the headers for Cairn's MCP server
exec 2>/dev/null
data=${CAIRN_HOME:-$HOME/.cairn}

# Whether the process that wrote endpoint.json still runs. Its pid alone could be a zombie's, or reused.
# worker/core/endpoint.ts writes the file, and makes the same checks.
live() {
  IFS='"' read -r _ _ _ _ _ token _ _ pid _ _ proof _ _ _ evidence _ <"$data/endpoint.json" || return
  pid=${pid#:} pid=${pid%,}
  case $proof in
  descriptor) [ "/proc/$pid/fd/$evidence" -ef "$data/endpoint.json" ] ;;
  lock) [ -e "$data/endpoint.lock" ] && ! true <"$data/endpoint.lock" ;;
  start)
    case $(LC_ALL=C TZ=UTC0 /bin/ps -o state= -o lstart= -p "$pid") in
    [!Z]*"$evidence"*) ;;
    *) false ;;
    esac
    ;;
  *) false ;;
  esac
}

# The first id in $payload under one of these names.
id_of() {
  printf %s "$payload" | grep -aoE "\"($1)\": ?\"[A-Za-z0-9_-]+\"" | head -n 1 | cut -d '"' -f 4
}
SESSION='session_id|sessionId|conversation_id'

case $CAIRN_OFF in '' | 0 | false) off= ;; *) off=1 ;; esac

if [ "$1" = headers ]; then
  # If this failed, Claude Code would connect without headers, to whoever has the port. An illegal header stops it.
  [ "$off" ] && echo '{"Cairn is off":"1"}' && exit 0
  if live; then echo "{\"Authorization\":\"Bearer $token\"}"; else echo '{"Cairn is not running":"1"}'; fi
  exit 0
fi

# Sends nothing, and leaves the empty files by which worker/privacy/off-runs.ts keeps this run's transcript out.
if [ "$off" ]; then
  umask 077
  payload=$(cat)
  session=$(id_of "$SESSION") turn=$(id_of 'prompt_id|turn_id|generation_id')
  [ "$session" ] && mkdir -p "$data/off/$session" || exit 0
  [ -e "$data/off/$session/off" ] || true >"$data/off/$session/off"
  [ "$turn" ] && true >"$data/off/turn.$turn"
  exit 0
fi

# A conversation that was off is taken up again.
if [ "$1" = start ] && [ -d "$data/off" ]; then
  payload=$(cat)
  run=$data/off/$(id_of "$SESSION") unique=$(date +%s).$$
  mv "$run/off" "$run/off.$unique" && true >"$run/on.$unique"
  exec <<PAYLOAD
$payload
PAYLOAD
fi

mode=$1
give_up() {
  cat >/dev/null
  [ "$mode" = start ] && echo "{\"systemMessage\":\"$1\"}"
  exit 0
}
RECIPE="For containers, see docs/agents.md in Cairn's repository."

if ! live; then
  # An empty file shows that the plugin was on in this turn, should its settings change before Cairn opens.
  if [ -z "$2" ] && [ -d "$data" ]; then
    payload=$(head -c 4096)
    turn=$(id_of prompt_id)
    [ "$turn" ] && mkdir -p "$data/hooked" && true >"$data/hooked/$turn"
  fi
  # A Cairn that is closed takes this file away. One outside a container leaves it, and cannot be seen from within.
  [ -e "$data/endpoint.json" ] &&
    give_up "Cairn is not running, or runs outside this container, so nothing is recalled. It catches up on this conversation if it can read its transcript. $RECIPE"
  give_up 'Cairn is not running, so nothing is recalled. It catches up on this conversation when you open it.'
fi

# A line break would start another header.
case $CLAUDE_PROJECT_DIR in *'
'*) CLAUDE_PROJECT_DIR= ;; esac

# The address and the token are in the config file, and so never in argv. -q leaves out ~/.curlrc.
reply=$(curl -q --config "$data/endpoint.curl" --silent --fail --noproxy '*' --max-time 2 \
  --header 'Expect:' --header 'Content-Type: application/json' --header "X-Cairn-Project-Dir: $CLAUDE_PROJECT_DIR" \
  --header "X-Cairn-Entrypoint: ${CLAUDE_CODE_ENTRYPOINT%%[!a-z-]*}" --header "X-Cairn-Agent: $2" \
  --header "X-Cairn-Event: $3" --data-binary @-)
case $?:$reply in
'0:{'*'}') printf '%s\n' "$reply" ;;
7:*) give_up "Cairn is running, but this container or sandbox cannot reach its port, so nothing is recalled. $RECIPE" ;;
esac
exit 0
