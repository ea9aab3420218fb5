-- An episode that was private, protected, scheduled or a draft at its source. The first release kept that only as a tag.
alter table episode add not_public boolean not null default false;
alter table staged_record add not_public boolean;

create temporary table was_not_public on commit drop as
select id from episode_details
where tags ~* '"(wp:status|status|visibility)"' and exists (
    select from json_array_elements(tags::json) tag
    where (tag ->> 'name' = 'wp:status' and tag ->> 'text' <> 'publish')
       or (lower(tag ->> 'name') in ('status', 'visibility') and tag ->> 'namespace' is null
           and tag ->> 'text' ~* '^(draft|private|scheduled|future|unpublished|hidden|unlisted|pending|trash|deleted|(password.)?protected|entwurf|privat)$'));

update staged_record set not_public = true where id in (select id from was_not_public);
update episode set not_public = true
where id in (select id from was_not_public except select object_id from import_map where in_feed and enclosure_url is not null);
