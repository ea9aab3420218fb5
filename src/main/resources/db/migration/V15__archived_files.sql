alter table media_file
    add column stored_at timestamptz not null default now(), -- when this content was first downloaded
    add column outdated  boolean     not null default false, -- the feed's length or duration changed after the download
    add column pinned    boolean     not null default false, -- restored by the user, so no download replaces it
    add column dynamic   boolean     not null default false; -- the host sends other bytes with each response

alter table media_ref
    add column field           text, -- the field that holds the URL; null for tags, notes and chapter images
    add column replacement_key text; -- of a replaced reference: the key of the URL that a sync put in its place

update media_ref r
set field = case r.source_url when e.enclosure_url then 'enclosure_url' when e.image_url then 'image_url' else 'chapters_url' end
from episode e join episode_details d using (id)
where e.id = r.episode_id and r.source_url in (e.enclosure_url, e.image_url, d.chapters_url);
update media_ref r set field = 'image_url' from show s where s.id = r.show_id and r.episode_id = 0 and r.source_url = s.image_url;
update media_ref old set field = new.field, replacement_key = new.key
from media_ref new
where old.replaced and not new.replaced and new.field = 'enclosure_url'
  and (old.show_id, old.episode_id, old.kind) = (new.show_id, new.episode_id, new.kind)
  and not exists (select from media_ref other
                  where (other.show_id, other.episode_id, other.kind) = (old.show_id, old.episode_id, old.kind)
                    and other.replaced and other.key <> old.key);

-- Stored content that is not current: its file lost its last reference, or has other content now.
create table media_archive (
    id               bigint      primary key default nextval(pg_get_serial_sequence('media_file', 'id')),
    show_id          bigint      not null references media_copy on delete cascade,
    file_id          bigint      not null, -- the media_file that it is a version of, which names its object and export path
    source_url       text        not null,
    key              text generated always as (md5(show_id::text || ' ' || source_url)) stored,
    reusable         boolean     not null, -- the last content of source_url, which a new reference gets back
    host             text        not null,
    kind             text        not null,
    stem             text,
    size             bigint      not null,
    sha256           text        not null,
    content_type     text,
    duration_seconds integer,
    copied_url       text,
    etag             text,
    last_modified    text,
    redirects        text[],
    pinned           boolean     not null,
    image_urls       text[]      not null, -- those that a chapter file names
    stored_at        timestamptz not null,
    archived_at      timestamptz not null default clock_timestamp(),
    unique (file_id, sha256)
);
create index media_archive_of_show on media_archive (show_id, id);
create index media_archive_reusable on media_archive (key) where reusable;

-- References to stored files that a sync or an edit removed. A file without references is archived if it has one of these.
create table media_former_ref (
    show_id    bigint      not null references media_copy on delete cascade,
    file_id    bigint      not null,
    episode_id bigint      not null, -- 0 for the show itself
    field      text,
    removed_at timestamptz not null default now(),
    primary key (file_id, episode_id)
);
create index media_former_ref_of_episode on media_former_ref (show_id, episode_id);

create function queue_archived_object_deletion() returns trigger language plpgsql as $$
begin
    if exists (select from media_copy where show_id = old.show_id) then
        insert into media_old_copy (show_id, file_id, sha256) values (old.show_id, old.file_id, old.sha256);
    end if;
    return null;
end $$;
create trigger queue_archived_object_deletion after delete on media_archive
    for each row execute function queue_archived_object_deletion();
