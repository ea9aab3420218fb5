-- Set if only episodes that were not public referenced the file when this content was downloaded.
alter table media_file add column not_public boolean not null default false;
alter table media_archive add column not_public boolean not null default false;

create or replace view media_use as
select key, episode_id, title, declared_length, declared_seconds, replaced from media_ref where episode_id is not null
union all
select image.key, chapters.episode_id, chapters.title, null, null, image.replaced or chapters.replaced
from media_ref image join media_file f on f.id = image.chapters_id join media_ref chapters on chapters.key = f.key;

-- The episodes that reference each file. The show itself (episode_id 0) is a public owner.
create view media_owner as
select key, replaced,
       episode_id <> 0 and (select not_public from episode where id = episode_id) as not_public,
       (select status = 'PUBLISHED' from episode where id = episode_id) as published
from media_use;

-- Enclosures are read from the episodes too, because references may not be indexed yet.
update media_file set not_public = true
where sha256 is not null and key in (
    select key from (select key, not_public from media_owner where not replaced
                     union all select media_key(show_id, enclosure_url), not_public from episode) owners
    group by key having bool_and(not_public));

-- The total sizes of a show's current and archived files, so that a quota check reads one row.
alter table media_copy
    add column current_bytes  bigint not null default 0,
    add column archived_bytes bigint not null default 0;
update media_copy c set current_bytes = (select coalesce(sum(size), 0) from media_file where show_id = c.show_id),
                        archived_bytes = (select coalesce(sum(size), 0) from media_archive where show_id = c.show_id);

-- Runs once per statement, so that a bulk delete updates each total once.
create function count_inserted_or_deleted_bytes() returns trigger language plpgsql as $$
begin
    update media_copy c
    set current_bytes = current_bytes + case when tg_table_name = 'media_file' then delta else 0 end,
        archived_bytes = archived_bytes + case when tg_table_name = 'media_archive' then delta else 0 end
    from (select show_id, sum(size) * case when tg_op = 'INSERT' then 1 else -1 end as delta
          from changed_rows where size is not null group by show_id) totals
    where c.show_id = totals.show_id;
    return null;
end $$;
create trigger count_inserted_bytes after insert on media_file referencing new table as changed_rows
    for each statement execute function count_inserted_or_deleted_bytes();
create trigger count_deleted_bytes after delete on media_file referencing old table as changed_rows
    for each statement execute function count_inserted_or_deleted_bytes();
create trigger count_inserted_bytes after insert on media_archive referencing new table as changed_rows
    for each statement execute function count_inserted_or_deleted_bytes();
create trigger count_deleted_bytes after delete on media_archive referencing old table as changed_rows
    for each statement execute function count_inserted_or_deleted_bytes();

create function count_updated_bytes() returns trigger language plpgsql as $$
begin
    update media_copy set current_bytes = current_bytes + coalesce(new.size, 0) - coalesce(old.size, 0) where show_id = new.show_id;
    return null;
end $$;
create trigger count_updated_bytes after update of size on media_file
    for each row when (old.size is distinct from new.size) execute function count_updated_bytes();
