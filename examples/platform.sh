#!/bin/sh
# What a hosting platform does for one customer. Each step can be repeated. Needs curl and jq.
#
#   examples/platform.sh sign-up CUSTOMER_ID RETURN_URL    prints the link to the customer's wizard
#   examples/platform.sh import  CUSTOMER_ID URL           imports as the operator, without the customer's limits
#   examples/platform.sh check   CUSTOMER_ID NEW_FEED_URL  status 0: close the old account; 3: redirect; 1: not yet
#
# CASTLIFT_URL    default: http://127.0.0.1:8080
# CASTLIFT_TOKEN  the operator's token, by default the content of data/api-token
set -eu

case $#:${1:-} in
3:sign-up | 3:import | 3:check) ;;
*) sed -n '4,6s/^# *//p' "$0" >&2; exit 2 ;;
esac
base_url=${CASTLIFT_URL:-http://127.0.0.1:8080}
token=${CASTLIFT_TOKEN:-$(cat "$(dirname "$0")/../data/api-token")}

query_response() { printf '%s' "$response" | jq -r "$@"; }

# call_api METHOD PATH [BODY VALUE]: BODY is a jq expression, in which $value is the value.
# The token is passed on standard input, which keeps it out of the process list.
call_api() {
  response=$(printf 'Authorization: Bearer %s\n' "$token" | curl -sS --fail-with-body -H @- -X "$1" "$base_url$2" \
    -H 'Content-Type: application/json' -H 'Prefer: respond-async' ${3:+-d "$(jq -n --arg value "${4:-}" "$3")"}) ||
    { query_response .detail >&2 2>/dev/null || true; exit 1; }
}

wait_until_finished() {
  call_api GET "$1"
  while [ "$(query_response .status)" = running ]; do sleep 0.5; call_api GET "$1"; done
}

if [ "$1" = sign-up ]; then call_api POST /shows '{external_id: $value}' "$2"; fi
call_api GET "/shows?external_id=$(jq -rn --arg id "$2" '$id | @uri')"
[ "$(query_response '.items | length')" = 1 ] || { echo "Customer $2 has not signed up." >&2; exit 1; }
show_path=/shows/$(query_response '.items[0].id')

case $1 in
sign-up)
  call_api POST "$show_path/tokens" '{return_url: $value, expires_in: 604800, max_episodes: 5000, max_media_bytes: 500000000000}' "$3"
  query_response .wizard_url
  ;;
import)
  call_api POST /feed-lookups '{address: $value}' "$3"
  if [ "$(query_response '.feeds | map(select(.podcast)) | length')" != 1 ]; then
    query_response '"The URL does not identify exactly one podcast. Its feeds are:", .feeds[].feed_url' >&2
    exit 1
  fi
  call_api POST "$show_path/import" '{feed_url: $value, copy_media: true}' "$(query_response '.feeds[0].feed_url')"
  wait_until_finished "/imports/$(query_response .job_id)"
  query_response '.error_detail // .summary, .warnings[].message'
  [ "$(query_response .status)" = complete ]
  wait_until_finished "$show_path/media"
  query_response '"\(.copied) of \(.total) files downloaded."'
  failed_count=$(query_response .failed)
  call_api PATCH "$show_path" '{sync_mode: "daily"}'
  [ "$failed_count" = 0 ]
  ;;
check)
  call_api POST "$show_path/verify" '{new_feed_url: $value}' "$3"
  wait_until_finished "$show_path/verify"
  query_response '.error_detail // empty, (.findings[] | "\(.code): \(.message)")'
  [ "$(query_response .safe_to_redirect)" = true ] || { echo "Do not redirect yet."; exit 1; }
  [ "$(query_response .safe_to_close_old_host)" = true ] || { echo "Redirect the old feed, and check again."; exit 3; }
  call_api PATCH "$show_path" '{sync_mode: "manual"}'
  echo "The old account can be closed."
  ;;
esac
