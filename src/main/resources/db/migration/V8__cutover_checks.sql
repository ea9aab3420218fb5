-- What each of a show's feeds said at its last read. Unlike the job that read it, this never expires.
create table feed_read (
    show_id        bigint references show on delete cascade,
    feed           bigint,               -- a hash of the address, or 0 for an upload
    first_job      bigint,
    first_answer   bigint,               -- a hash of the address that answered the first read, after any redirects
    channel        json        not null, -- see ChannelSnapshot
    maybe_capped   boolean     not null, -- its first read may have left episodes out, and no later one has shown otherwise
    most_listed    integer     not null,
    oldest_listed  timestamptz,          -- at its first read, if that may have left episodes out
    read_at        timestamptz not null,
    synced_at      timestamptz,
    no_redirect_at timestamptz,          -- when a sync last got no feed, or got it from the same address as the first read
    primary key (show_id, feed)
);

-- The first read counts, because a later one may have followed a redirect to the new home.
insert into feed_read (show_id, feed, first_job, channel, maybe_capped, most_listed, oldest_listed, read_at)
select distinct on (show_id, feed) show_id, feed, number,
       json_build_object('fields', checkpoint -> 'show', 'tags', '[]'::json),
       exists (select from json_array_elements(warnings) w where w ->> 'code' in ('maybe_capped', 'more_pages', 'partial')),
       total,
       (select min(published_at) from import_map
        where show_id = j.show_id and object_id in (select object_id from ledger_item where job = j.number)),
       finished_at
-- This is the hash of ReadCheckpoint, for every address that needs no escaping.
from (select *, coalesce(('x' || left(encode(sha256(convert_to(regexp_replace(url, '//[^/?#]*@', '//'), 'UTF8')), 'hex'), 16))::bit(64)::bigint, 0) as feed
      from import_job where from_feed and status = 'COMPLETE' and (checkpoint ->> 'pages')::integer > 0) j
order by show_id, feed, number;

-- It came through a redirect to another host, which may be the podcast's new home.
alter table import_map add redirected boolean not null default false;

-- The addresses that a file's URL led through when it was first copied.
alter table media_file add redirects text[];

create table cutover_check (
    id                bigint generated always as identity primary key,
    show_id           bigint      not null references show on delete cascade,
    new_feed_url      text        not null, -- with its credentials
    new_feed_host     text        not null,
    accept            text[]      not null, -- codes, and the keys of single findings
    show_revision     bigint      not null,
    status            text        not null default 'RUNNING',
    runs              integer     not null default 0, -- a run holds the claim while this is as it left it
    not_before        timestamptz not null default now(), -- while it is claimed, the end of the lease
    files_checked     integer     not null default 0,
    files_total       integer     not null default 0,
    old_feed_url      text,                 -- as it may be shown
    old_feed_read_at  timestamptz,
    episodes_compared integer     not null default 0,
    findings          integer     not null default 0,
    found_kinds       text        not null default '[]', -- JSON: how many findings each code has
    safe_to_redirect  boolean     not null default false,
    safe_to_close     boolean     not null default false,
    error_status      integer,
    error_code        text,
    error_detail      text,
    started_at        timestamptz not null default now(),
    checked_at        timestamptz
);
create index cutover_check_of_show on cutover_check (show_id, id);
create index cutover_check_running on cutover_check (id) where status = 'RUNNING';

create table cutover_finding (
    check_id bigint references cutover_check on delete cascade,
    position integer,
    finding  text not null, -- JSON
    episode_id bigint generated always as ((finding::json ->> 'episode_id')::bigint) stored,
    primary key (check_id, position)
);

-- The old feed as checks have seen it, for the time when it only redirects.
create table cutover_old_feed (
    show_id bigint primary key references show on delete cascade,
    channel json        not null,
    read_at timestamptz not null
);

create table cutover_old_episode (
    show_id  bigint references cutover_old_feed on delete cascade,
    position integer,
    episode  text not null, -- JSON
    primary key (show_id, position)
);
