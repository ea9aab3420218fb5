alter table media_copy drop column requested, drop column listed,
    add column refs_dropped boolean not null default true, -- some files may have become unneeded
    add column reserved_until timestamptz, -- until when a command makes this copy by itself
    add column feed_read_at timestamptz; -- when this copy last read the feed for fresh addresses

drop index media_file_once, media_file_due, media_file_pending;
alter table media_file
    add column key              text generated always as (md5(show_id::text || ' ' || source_url)) stored,
    add column queued           boolean not null default false, -- to be downloaded or, if it is copied, checked
    add column stem             text,   -- its path in an export, without the id and extension
    add column duration_seconds integer,
    add column fresh_url        text,   -- the address that the feed gave after source_url was refused
    add column copied_url       text,   -- what source_url was when the copy was made or last found current
    add column etag             text,
    add column last_modified    text;
update media_file set queued = true where status = 'PENDING';
create unique index media_file_once on media_file (key);
-- Hosts take turns at the queue, and so do the shows of one host.
create index media_file_due on media_file (host, show_id, not_before, id) where queued;
create index media_file_queued on media_file (show_id) where queued;

-- Where a show refers to files. It is kept up to date from the show's first copy on.
create table media_ref (
    show_id          bigint  not null references media_copy on delete cascade,
    episode_id       bigint,                                          -- 0 for the show itself
    chapters_id      bigint references media_file on delete cascade,  -- in place of an episode, for a chapter's picture
    source_url       text    not null,
    key              text generated always as (md5(show_id::text || ' ' || source_url)) stored,
    kind             text    not null,
    title            text,
    declared_length  bigint,
    declared_seconds integer,
    elsewhere        boolean not null default false, -- another site's file, which is not copied
    replaced         boolean not null default false  -- a sync took it away, and its replacement has no copy yet
);
create unique index media_ref_once on media_ref (key, episode_id);
create index media_ref_of_episode on media_ref (show_id, episode_id);
create index media_ref_of_chapters on media_ref (chapters_id) where chapters_id is not null;

-- The same, with each chapter's picture under the episodes that have those chapters.
create view media_use as
select key, episode_id, title, declared_length, declared_seconds from media_ref where episode_id is not null
union all
select picture.key, chapters.episode_id, chapters.title, null, null
from media_ref picture join media_file f on f.id = picture.chapters_id join media_ref chapters on chapters.key = f.key;

-- Episodes, and 0 for the show itself, whose rows in media_ref are out of date.
create table media_change (
    show_id    bigint  not null references media_copy on delete cascade,
    episode_id bigint  not null,
    by_source  boolean not null, -- a sync or an import made the change, and not a person
    primary key (show_id, episode_id)
);
insert into media_change select show_id, 0, false from media_copy;
insert into media_change select show_id, id, false from episode join media_copy using (show_id);

-- How many requests a host is given at a time, while it has files in the queue.
create table media_host (
    host         text primary key,
    allowed      real        not null,
    struggled    boolean     not null,
    paused_until timestamptz not null
);

-- Stored bytes whose file has been removed or has other bytes now. A deleted show's files go all at once instead.
create table media_old_copy (
    id      bigint generated always as identity primary key,
    show_id bigint not null,
    file_id bigint not null,
    sha256  text   not null
);

create function note_old_copy() returns trigger language plpgsql as $$
begin
    if old.sha256 is distinct from new.sha256 and exists (select from media_copy where show_id = old.show_id) then
        insert into media_old_copy (show_id, file_id, sha256) values (old.show_id, old.id, old.sha256);
    end if;
    return null;
end $$;
create trigger note_old_copy after delete or update of sha256 on media_file
    for each row when (old.sha256 is not null) execute function note_old_copy();
