create table import_job (
    number       bigint generated always as identity primary key,
    id           text        not null unique,
    show_id      bigint      not null references show on delete cascade,
    kind         text        not null,                  -- IMPORT or SYNC
    url          text,                                  -- with its credentials; null for an upload
    source       text        not null,
    options      json        not null,
    status       text        not null default 'RUNNING',
    phase        text        not null default 'READING',
    held         boolean     not null,                  -- waits for its batch to release it
    patient      boolean     not null,                  -- waits out a 429, on its first fetch too
    continuing   boolean     not null default false,
    runs         integer     not null default 0,
    attempts     integer     not null default 0,        -- runs in a row that died without progress
    failed_tries integer     not null default 0,        -- fetches in a row that failed
    not_before   timestamptz,
    reading      json,                                  -- what the pages read so far said
    last_turn    bigint      not null default 0,        -- the last staged record that was applied
    announced    integer,                               -- the last ledger position that listeners heard of
    settled      boolean     not null default false,    -- ended, announced and cleaned up
    total        integer     not null default 0,
    imported     integer     not null default 0,
    already      integer     not null default 0,
    repeated     integer     not null default 0,
    rethreaded   integer     not null default 0,
    orphaned     integer     not null default 0,
    failed       integer     not null default 0,
    warnings     json        not null default '[]',
    error_code   text,
    error_detail text,
    started_at   timestamptz not null default clock_timestamp(),
    updated_at   timestamptz not null default clock_timestamp(),
    finished_at  timestamptz
);
create index import_job_of_show on import_job (show_id, number);
create index import_job_by_status on import_job (status, number);
create index import_job_unsettled on import_job (number) where not settled;

create sequence lease_token;
create table show_lease (
    show_id    bigint primary key references show on delete cascade,
    job        bigint      not null,
    token      bigint      not null,
    expires_at timestamptz not null
);

create table import_upload (
    job   bigint references import_job on delete cascade,
    part  integer,
    bytes bytea not null,
    primary key (job, part)
);
alter table import_upload alter bytes set storage external;

-- A key or ref is 64 bits of a SHA-256: see Keys.
create table staged_record (
    job              bigint  not null,
    turn             bigint  not null, -- the order of applying: type, depth in its tree, place in the source
    id               bigint  not null, -- the id that its object gets
    page             integer not null,
    type             text    not null,
    key              bigint  not null, -- its key in the import map
    ref              bigint,           -- what other records call it
    source_id        text,
    title            text,
    slug             text,
    failure          text,
    parent_ref       bigint,
    episode_ref      bigint,
    author           text,
    published_at     timestamptz,
    body             text,             -- of a comment or series; an episode's is in episode_details
    series_refs      bigint[],
    person_refs      bigint[],
    artwork_ref      bigint,
    warnings         json,
    size             integer,
    guid             text,
    enclosure_url    text,
    duration_seconds integer,
    image_url        text,
    -- Set by planning.
    repeated         boolean,
    shared_guid      boolean,
    family           bigint,           -- the key of the GUID, if several episodes have it
    match_id         bigint            -- the episode that has its fingerprint
);
-- Not unique, so that the uncommitted rows of a frozen node cannot block the node that takes over.
create index staged_in_turn on staged_record (job, turn);

create table import_map (
    show_id        bigint not null,
    key            bigint not null,
    object_id      bigint not null, -- kept when the object is deleted, so that a sync does not bring it back
    family         bigint,
    in_feed        boolean not null default false, -- a live source listed it, so listeners' apps know it
    -- What the source said, whatever has been edited since.
    guid           text,
    title          text,
    enclosure_url  text,
    published_at   timestamptz,
    primary key (show_id, key)
);
create index import_map_families on import_map (show_id) where family is not null;

create view imported_episode as
select m.show_id, e.id, m.in_feed, m.guid, m.title, m.enclosure_url, m.published_at
from import_map m join episode e on e.show_id = m.show_id and e.id = m.object_id
where coalesce(m.guid, m.title, m.enclosure_url) is not null;

-- One row for each batch, with an element in each array for each of its records. Rows of their own would take five
-- times as long to write.
create table ledger_batch (
    job           bigint   not null,
    last_position integer  not null,
    size          integer  not null,
    type          text     not null,
    kinds         text[]   not null, -- the distinct outcomes
    outcomes      text[]   not null,
    object_ids    bigint[] not null,
    source_ids    text[]   not null,
    titles        text[]   not null,
    messages      text[]   not null,
    warnings      text[]   not null,
    primary key (job, last_position)
);
alter table ledger_batch
    alter object_ids set storage external, alter source_ids set storage external, alter titles set storage external;

create view ledger as
select job, last_position, last_position - size + n::integer as position, type,
       outcome, object_id, source_id, title, message, warning_list as warnings
from ledger_batch, unnest(outcomes, object_ids, source_ids, titles, messages, warnings)
    with ordinality item(outcome, object_id, source_id, title, message, warning_list, n);

-- Details that no episode took up go with the staged records.
create function drop_staged(dropped bigint) returns void language sql as $$
    with gone as (delete from staged_record where job = dropped returning id, type)
    delete from episode_details where id = any (array(
        select id from gone where type = 'EPISODE' and (select true from episode where episode.id = gone.id) is null));
    delete from import_upload where job = dropped;
$$;

create function delete_parts_of_job() returns trigger language plpgsql as $$
begin
    perform drop_staged(old.number);
    delete from ledger_batch where job = old.number;
    return null;
end $$;
create trigger delete_parts after delete on import_job for each row execute function delete_parts_of_job();

create function delete_map_of_show() returns trigger language plpgsql as $$
begin
    delete from import_map where show_id = old.id;
    return null;
end $$;
create trigger delete_map after delete on show for each row execute function delete_map_of_show();
