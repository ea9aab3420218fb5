create table batch (
    id         bigint generated always as identity primary key,
    started_at timestamptz not null default now()
);

-- One line of a batch. It keeps its result, because its job may expire or go with its show.
create table batch_feed (
    batch_id bigint  not null references batch on delete cascade,
    position integer not null,
    url      text    not null, -- with its credentials, or the text of a line that is no URL
    host     text,
    show_id  bigint references show on delete set null,
    job_id   text references import_job (id) on delete set null,
    state    text    not null, -- WAITING, RELEASED, COMPLETE or FAILED
    imported integer not null default 0,
    message  text,
    primary key (batch_id, position)
);
create index batch_feed_waiting on batch_feed (position, batch_id) where state = 'WAITING';
create index batch_feed_released on batch_feed (host) where state = 'RELEASED';
create index batch_feed_by_url on batch_feed using hash (url);
create index batch_feed_by_job on batch_feed (job_id);
create index batch_feed_by_show on batch_feed (show_id);

create table webhook (
    id         bigint generated always as identity primary key,
    url        text        not null, -- with its credentials
    events     text[]      not null,
    secret     text        not null,
    created_at timestamptz not null default now()
);

create table webhook_delivery (
    id              bigint generated always as identity primary key,
    webhook_id      bigint      not null, -- no foreign key, as for episodes: imports fill this by the thousand
    type            text        not null,
    data            json,                 -- an episode's is filled in at the first attempt, off the import's thread
    job_id          text,
    episode_id      bigint,
    created_at      timestamptz not null default now(),
    status          text        not null default 'PENDING',
    attempts        integer     not null default 0,
    next_attempt_at timestamptz          default now(),
    last_status     integer,
    last_error      text
);
create index webhook_delivery_recent on webhook_delivery (webhook_id, id);
create index webhook_delivery_due on webhook_delivery (webhook_id, next_attempt_at, id) where status = 'PENDING';

create table media_copy (
    show_id   bigint primary key references show on delete cascade,
    running   boolean not null,
    requested bigint  not null, -- counts requests
    listed    bigint  not null  -- the last request for which the show's files were listed
);
create index media_copy_running on media_copy (show_id) where running;

create table media_file (
    id           bigint generated always as identity primary key,
    show_id      bigint      not null references media_copy on delete cascade,
    source_url   text        not null,
    host         text        not null,
    kind         text        not null,
    status       text        not null default 'PENDING',
    failed_tries integer     not null default 0,
    not_before   timestamptz not null default now(), -- the next try or, while it is claimed, the end of the lease
    claim        uuid,
    size         bigint,
    sha256       text,
    content_type text,
    message      text
);
create unique index media_file_once on media_file (md5(show_id::text || ' ' || source_url));
create index media_file_of_show on media_file (show_id, id);
create index media_file_due on media_file (host, not_before, id) where status = 'PENDING';
create index media_file_pending on media_file (show_id) where status = 'PENDING';
create index media_file_claimed on media_file (host) where claim is not null;

-- Files are not in the database, so a deleted show leaves a note for whichever node removes them.
create table media_to_delete (show_id bigint primary key);

create function note_media_to_delete() returns trigger language plpgsql as $$
begin
    insert into media_to_delete values (old.show_id) on conflict do nothing;
    return null;
end $$;
create trigger note_media_to_delete after delete on media_copy for each row execute function note_media_to_delete();
