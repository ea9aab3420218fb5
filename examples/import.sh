#!/bin/sh
# Creates a show, imports a feed URL or a file into it, and prints the progress. Needs only curl.
#
#   examples/import.sh [FEED_URL_OR_FILE]      default: the sample feed
#
# CASTLIFT_URL    default: http://127.0.0.1:8080
# CASTLIFT_TOKEN  default: the content of data/api-token
set -eu

script_directory=$(dirname "$0")
source=${1:-$script_directory/sample-feed.xml}
base_url=${CASTLIFT_URL:-http://127.0.0.1:8080}
token=${CASTLIFT_TOKEN:-$(cat "$script_directory/../data/api-token")}

# Prints the first value of the key $1 in the last JSON response.
get_field() {
  printf '%s' "$response" | grep -oE "\"$1\":(\"([^\"\\\\]|\\\\.)*\"|[^,}]*)" | head -n 1 | sed -E 's/^[^:]*:"?//; s/"$//'
}

# The token is passed on standard input, which keeps it out of the process list.
call_api() {
  path=$1
  shift
  response=$(printf 'Authorization: Bearer %s\n' "$token" | curl -sS --fail-with-body -H @- "$@" "$base_url$path") ||
    { get_field detail >&2; exit 1; }
}

case $source in
*://*) ;;
*) [ -f "$source" ] || { echo "The file $source does not exist." >&2; exit 2; } ;;
esac

call_api /shows -X POST
show_id=$(get_field id)
if [ -f "$source" ]; then
  call_api "/shows/$show_id/import" -F "file=@\"$source\""
else
  call_api "/shows/$show_id/import" --form-string "feed_url=$source"
fi

while :; do
  total=$(get_field total)
  processed_count=$(($(get_field imported) + $(get_field skipped) + $(get_field errors)))
  bar=$(printf "%$((total > 0 ? 30 * processed_count / total : 0))s" '' | tr ' ' '#')
  printf '\r[%-30s] %s/%s' "$bar" "$processed_count" "$total"
  [ "$(get_field status)" = running ] || break
  sleep 0.3
  call_api "/shows/$show_id/import" --retry 10 --retry-connrefused
done
echo

if [ "$(get_field status)" != complete ]; then
  echo "Import $(get_field status). $(get_field error_msg) $(get_field error_detail)" >&2
  [ "$(get_field imported)" -gt 0 ] || call_api "/shows/$show_id" -X DELETE
  exit 1
fi
echo "Show $show_id: $(get_field summary)"
printf '%s' "$response" | grep -oE '"message":"([^"\\]|\\.)*"' | sed -E 's/^"message":"/  /; s/"$//' || true
echo "Its drafts: $base_url/ui/shows/$show_id"
