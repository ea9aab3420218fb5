-- What the feed last said of a show or an episode, wherever that is not simply the stored value: see SourceHistory.
alter table show
    add source_state   text not null default 'UNHEARD',
    add source_entries text,
    add updated_at     timestamptz;
alter table show alter updated_at set default now();
alter table episode
    add source_state text    not null default 'HEARD',
    add withdrawn    boolean not null default false,
    add updated_at   timestamptz;
alter table episode alter source_state set default 'UNHEARD', alter updated_at set default now();
alter table episode_details add source_entries text;

-- Nothing says which fields of a stored show, or of an edited episode, were changed here.
update show set source_state = 'EDITS_UNKNOWN'
where episode_count > 0 or json_array_length(categories) > 0 or json_array_length(tags) > 0
   or num_nonnulls(title, description, author, owner_name, owner_email, language, copyright, link, image_url, explicit,
                   show_type, podcast_guid, source_feed_url) > 0;
update episode set source_state = 'EDITS_UNKNOWN' where edited;
-- The exception is an episode's GUID, or its audio URL if it has none, because the import map has what the source said.
-- An edit of that must be recorded, or the episode would lose it when the feed lists it under a new one.
update episode_details details
set source_entries = json_build_object('entries', json_build_object(
        field, json_build_object('source', said, 'edited', true, 'conflict', false)))::text
from (select distinct on (e.id) e.id, coalesce(m.guid, m.enclosure_url) as said,
             case when m.guid is null then 'enclosure_url' else 'guid' end as field,
             case when m.guid is null then e.enclosure_url else e.guid end as stored
      from episode e join import_map m on m.show_id = e.show_id and m.object_id = e.id
      where e.edited and coalesce(m.guid, m.enclosure_url) is not null
      order by e.id, m.in_feed desc) known
where details.id = known.id and stored is distinct from said;
-- The values of these episodes came from an export or a sheet. Only an export gives series and people.
update episode set source_state = 'UNHEARD'
where not edited and id in (
    (select id from episode except select object_id from import_map where in_feed)
    union select object_id from ledger_item join import_job on number = job where outcome = 'IMPORTED' and source <> 'feed'
    union (select id from episode where series_ids <> '{}' or person_ids <> '{}'
           except select object_id from ledger_item join import_job on number = job where outcome = 'IMPORTED' and source = 'feed'));

alter table import_job
    add from_feed        boolean not null default false,
    add show_provisional boolean not null default false,
    add updated          integer not null default 0,
    add conflicts        integer not null default 0,
    add withdrawn        integer not null default 0,
    add show_fill        text, -- JSON: what the job filled in on the show, for undo
    add undone_at        timestamptz;
update import_job set from_feed = true where source = 'feed';

alter table staged_record
    add unreadable text,   -- the keys of the fields whose text could not be read, with commas between them
    add former_key bigint; -- the key that the episode had before its GUID or URL changed

alter table import_map
    add job  bigint, -- the job that made or matched the object
    add feed bigint, -- the feed that listed it at its last trusted read, as a hash of the address; 0 if that is unknown
    add last_feed bigint, -- the same for any read, and kept when the feed no longer lists it
    add untrusted boolean not null default false; -- a sync has listed it, and no trusted read has followed
update import_map set feed = 0 where in_feed;
-- A sync must not withdraw what a second feed brought. Any number will do that tells its address from the others.
update import_map m set feed = hashtextextended(j.url, 0)
from ledger_item item join import_job j on j.number = item.job join show on show.id = j.show_id
where item.outcome = 'IMPORTED' and j.source = 'feed' and j.url <> show.source_feed_url
  and m.show_id = j.show_id and m.object_id = item.object_id and m.in_feed;
create index import_map_of_any_show on import_map (key) where guid is not null;

alter table ledger_item add changed text[], add conflicts text[];
-- An export gave its series and people to episodes that it found on the show.
update ledger_item item
set changed = array_remove(array[case when e.series_ids && created.ids then 'series_ids' end,
                                 case when e.person_ids && created.ids then 'person_ids' end], null)
from episode e,
     (select job, array_agg(object_id) as ids from ledger_item where outcome = 'IMPORTED' and type in ('SERIES', 'PERSON') group by job) created
where item.job = created.job and item.outcome = 'ALREADY' and e.id = item.object_id and (e.series_ids || e.person_ids) && created.ids;

create table followed_feed (
    show_id     bigint references show on delete cascade,
    feed        bigint,        -- a hash of the address
    host        text not null, -- the host that answered at the first read, after any redirects
    in_step_job bigint references import_job on delete set null, -- the job that left the show as the feed then was
    primary key (show_id, feed)
);
create index followed_feed_by_job on followed_feed (in_step_job);

-- Each address that a show's jobs were given or were redirected to for good, with credentials. A file has a hash for one.
create table show_address (
    show_id bigint not null references show on delete cascade,
    address text   not null,
    job     bigint references import_job on delete set null, -- the first job that had it
    undone  boolean not null default false -- that job was undone, which left the show blank
);
insert into show_address (show_id, address, job)
select show_id, url, min(number)
from (select show_id, url, number from import_job union all select show_id, url, null from batch_feed) given
where show_id is not null and url is not null group by show_id, url;
create unique index show_address_once on show_address (show_id, md5(address));
create index show_address_of_any_show on show_address using hash (address);
create index show_address_by_job on show_address (job);
drop index batch_feed_by_url;

alter table webhook_delivery add changed text; -- the keys of an updated episode's changed fields, with commas between them
