-- What an export needs beside the stored values. replaced_values is a JSON list of the values that edits replaced while tags
-- repeated them.
create table show_export_state (
    show_id               bigint primary key references show on delete cascade,
    podcast_guid_feed_url text, -- the URL from which the exported podcast:guid was derived
    replaced_values       text not null default '[]'
);

create table episode_export_state (
    episode_id      bigint primary key references episode on delete cascade,
    generated_guid  text, -- the GUID that was exported when the episode had none
    replaced_values text not null default '[]'
);

-- Earlier releases derived these identifiers on each export. Shows that have been exported keep them.
insert into show_export_state (show_id, podcast_guid_feed_url)
select id, regexp_replace(source_feed_url, '^(https?://)[^/?]*@', '\1')
from show join show_export on show_id = id
where podcast_guid is null and source_feed_url is not null;

insert into episode_export_state (episode_id, generated_guid)
select id, exported_guid
from (select e.id,
             coalesce(case when source_entries like '%"enclosure_url"%'
                           then source_entries::json #>> '{entries,enclosure_url,source}' end,
                      e.enclosure_url) as exported_guid
      from episode e join show_export using (show_id) left join episode_details using (id)
      where e.guid is null and (e.status = 'PUBLISHED' or not e.not_public)) exported
where exported_guid is not null;
