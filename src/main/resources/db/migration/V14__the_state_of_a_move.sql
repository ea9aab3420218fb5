-- Goes up with every change of a show or its episodes. A check or an export of an earlier revision is stale.
alter table show add revision bigint not null default 0;

create table show_export (
    show_id          bigint primary key references show on delete cascade,
    revision         bigint      not null,
    base_url         text,
    with_files       boolean     not null,
    episodes         integer     not null,
    files_not_copied integer     not null,
    exported_at      timestamptz not null default now()
);

alter table episode add has_conflict boolean not null default false;
create index episode_marked on episode (show_id) where withdrawn or not_public or has_conflict;

-- A title as a search compares it: in lower case, without accents, and with plain quotes and dashes.
create function search_text(text) returns text language sql immutable as $$
    select case when octet_length($1) = length($1) then lower($1)
                else translate(replace(regexp_replace(lower(normalize($1, nfkd)), '[\u0300-\u036f]', '', 'g'), 'ß', 'ss'),
                               '‘’ʼ“”„–—‐øłđı', $q$'''"""---oldi$q$) end
$$;

-- How many of a job's records were no episodes, and how many a sync left out because they had been deleted here.
alter table import_job
    add imported_series   integer not null default 0,
    add imported_people   integer not null default 0,
    add imported_comments integer not null default 0,
    add others_already    integer not null default 0,
    add left_out          integer not null default 0;
update import_job
set (imported_series, imported_people, imported_comments, others_already) = (series, people, comments, known)
from (select job, count(*) filter (where outcome = 'IMPORTED' and type = 'SERIES') as series,
             count(*) filter (where outcome = 'IMPORTED' and type = 'PERSON') as people,
             count(*) filter (where outcome = 'IMPORTED' and type = 'COMMENT') as comments,
             count(*) filter (where outcome = 'ALREADY') as known
      from ledger_item where type <> 'EPISODE' group by job) counted
where number = counted.job;

alter table import_job add show_changed text[] not null default '{}'; -- the show's own fields that a sync changed

alter table webhook add former_events text[]; -- what it got before its endpoint answered 410
