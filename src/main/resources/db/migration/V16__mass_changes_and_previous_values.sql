alter table import_job
    add forced   boolean not null default false, -- the sync skips the check for a mass change
    add rejected integer not null default 0;     -- the records that a sync did not apply because of a mass change

-- What each job overwrote, for undo: see PreviousValue. An undo deletes its job's rows.
create table import_previous_value (
    job       bigint  not null references import_job on delete cascade,
    object_id bigint  not null, -- an episode's id, or the negated id of the show
    key       text    not null,
    value     text,             -- JSON; null if the job changed only the merge base
    base      text,             -- JSON: the SourceHistory entry, if there was one
    reported  boolean not null, -- false for a change that is no update, such as a new signature in a URL
    map_key   bigint            -- in a row about the import map: the entry's key after the job
);
create index import_previous_value_of_job on import_previous_value (job, object_id);
-- A key contains a tag's name, which can be too long for an index.
create unique index import_previous_value_versions on import_previous_value (object_id, md5(key), job);

create function delete_previous_values_of_episodes() returns trigger language plpgsql as $$
begin
    delete from import_previous_value where object_id = any (array(select id from deleted));
    return null;
end $$;
create trigger delete_previous_values after delete on episode referencing old table as deleted
    for each statement execute function delete_previous_values_of_episodes();
