-- Columns get the names that the code uses.
drop view imported_episode;
alter table episode rename claimed to from_import;
alter table import_job rename held to queued;
alter table import_job rename patient to waits_out_throttling;
alter table import_job rename attempts to runs_without_progress;
alter table import_job rename not_before to retry_at;
alter table import_job rename reading to checkpoint;
alter table import_job rename last_turn to last_applied;
alter table import_job rename announced to events_published;
alter table import_job rename settled to cleaned_up;
alter index import_job_unsettled rename to import_job_to_clean_up;
alter table staged_record rename turn to apply_order;
alter index staged_in_turn rename to staged_in_apply_order;

update qrtz_job_details set job_class_name = 'io.castlift.imports.job.SliceJob'
where job_class_name = 'io.castlift.imports.SliceJob';

-- A hash of all that the source said of an episode. One that comes again with the same hash is staged without its details.
alter table episode add content_hash bigint;
alter table staged_record add content_hash bigint, add unchanged boolean;

-- Indexes on plain columns.
drop index episode_slug, series_of_show, person_of_show, comment_of_episode;
create unique index episode_slug on episode (show_id, slug collate "C");
create index series_of_show on series (show_id, id);
create index person_of_show on person (show_id, id);
create index comment_of_episode on comment (episode_id, id);

-- The ledger has one row for each record.
create table ledger_item (
    job       bigint  not null,
    object_id bigint,
    position  integer not null,
    type      text    not null,
    outcome   text    not null,
    source_id text,
    title     text,
    message   text,
    warnings  text -- JSON
);
insert into ledger_item select job, object_id, position, type, outcome, source_id, title, message, warnings from ledger;
alter table ledger_item add primary key (job, position), add foreign key (job) references import_job on delete cascade;
create index ledger_item_errors on ledger_item (job, position) where outcome in ('ORPHAN', 'FAILED');
drop view ledger;
drop table ledger_batch;

-- Foreign keys cascade deletes. Only staged records and episode details are left to triggers: staging needs no keys, and
-- details are written before their episode exists.
alter table episode add foreign key (show_id) references show on delete cascade;
alter table comment
    add foreign key (episode_id) references episode on delete cascade,
    add foreign key (parent_id) references comment on delete set null;
alter table import_map add foreign key (show_id) references show on delete cascade;
alter table webhook_delivery add foreign key (webhook_id) references webhook on delete cascade;
drop function detach_replies, delete_episodes_of_show, delete_map_of_show cascade;

create or replace function delete_parts_of_episodes() returns trigger language plpgsql as $$
begin
    delete from episode_details where id = any (array(select id from gone));
    return null;
end $$;

create or replace function delete_parts_of_job() returns trigger language plpgsql as $$
begin
    perform drop_staged(old.number);
    return null;
end $$;
