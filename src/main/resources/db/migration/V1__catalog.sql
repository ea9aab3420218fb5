-- Episodes, series, people and comments draw their ids from one sequence, so that a record can be given its id while
-- it is staged, and the import map needs no type column.
create sequence catalog_id;

create table show (
    id              bigint generated always as identity primary key,
    title           text,
    slug            text,
    description     text,
    author          text,
    owner_name      text,
    owner_email     text,
    language        text,
    copyright       text,
    link            text,
    image_url       text,
    explicit        boolean,
    categories      json    not null default '[]',
    show_type       text,
    podcast_guid    text,
    tags            json    not null default '[]',
    source_feed_url text,
    sync_mode       text    not null default 'MANUAL',
    episode_count   integer not null default 0
);
create index show_by_feed on show using hash (source_feed_url);
create index show_syncing on show (id) where sync_mode <> 'MANUAL';

-- The tables that an import fills by the thousand have no foreign keys, which Postgres checks row by row at more than
-- the cost of the row. Writers hold the show's row lock instead, and triggers cascade deletes.
create table episode (
    id               bigint primary key,
    show_id          bigint   not null,
    status           text     not null default 'DRAFT',
    slug             text     not null,
    guid             text,
    title            text,
    published_at     timestamptz,
    enclosure_url    text,
    duration_seconds integer,
    author           text,
    image_url        text,
    series_ids       bigint[] not null default '{}',
    person_ids       bigint[] not null default '{}',
    size             integer  not null,               -- about how much text it has, notes included
    claimed          boolean  not null default false, -- an import made it or matched it
    edited           boolean  not null default false  -- someone changed or published it
);
-- Adding zero, here and below, keeps an index to the queries that do the same. Under statistics that predate an import,
-- Postgres might otherwise read all of it to look up one id or slug.
create index episode_newest on episode (show_id, coalesce(published_at, '-infinity'), (id + 0));
create unique index episode_slug on episode ((show_id + 0), slug collate "C");
create index episode_matchable on episode (show_id) where not claimed or guid is null;

-- What no list or match needs, and nine tenths of an episode's bytes. An import writes it once, while it stages, under
-- the id that the episode will get.
create table episode_details (
    id               bigint primary key,
    enclosure_length bigint,
    episode_number   integer,
    season_number    integer,
    explicit         boolean,
    episode_type     text,
    enclosure_type   text,
    source_link      text,
    chapters_url     text,
    body             text,
    description      text,
    -- JSON, kept as text so that Postgres need not parse it on the way in.
    transcripts      text not null,
    tags             text not null
) with (toast_tuple_target = 8160);

create table series (
    id            bigint primary key,
    show_id       bigint  not null references show on delete cascade,
    parent_id     bigint references series on delete set null,
    title         text,
    slug          text    not null,
    description   text,
    episode_count integer not null default 0
);
create index series_of_show on series (show_id, (id + 0));
create index series_of_parent on series (parent_id) where parent_id is not null;

create table person (
    id      bigint primary key,
    show_id bigint not null references show on delete cascade,
    name    text,
    slug    text   not null
);
create index person_of_show on person (show_id, (id + 0));

create table comment (
    id           bigint primary key,
    episode_id   bigint not null,
    parent_id    bigint,
    author       text,
    body         text,
    published_at timestamptz
);
create index comment_of_episode on comment (episode_id, (id + 0));
create index comment_of_parent on comment (parent_id) where parent_id is not null;

create function detach_replies() returns trigger language plpgsql as $$
begin
    update comment set parent_id = null where parent_id = any (array(select id from gone));
    return null;
end $$;
create trigger detach_replies after delete on comment referencing old table as gone
    for each statement execute function detach_replies();

create function delete_parts_of_episodes() returns trigger language plpgsql as $$
begin
    delete from episode_details where id = any (array(select id from gone));
    delete from comment where episode_id = any (array(select id from gone));
    return null;
end $$;
create trigger delete_parts after delete on episode referencing old table as gone
    for each statement execute function delete_parts_of_episodes();

create function delete_episodes_of_show() returns trigger language plpgsql as $$
begin
    delete from episode where show_id = old.id;
    return null;
end $$;
create trigger delete_episodes after delete on show for each row execute function delete_episodes_of_show();
