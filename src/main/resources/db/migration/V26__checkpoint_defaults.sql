-- Adds the keys that the first release's checkpoints lack.
-- A checkpoint is edited as text, because Postgres's JSON operators reject a document that has an escaped NUL.
update import_job set checkpoint = replace(checkpoint::text, '"next_is_guess":null', '"next_is_guess":false')::json
where strpos(checkpoint::text, '"next_is_guess":null') > 0;

update import_job set checkpoint = ('{"next_is_guess":false,' || substr(checkpoint::text, 2))::json
where strpos(checkpoint::text, '"next_is_guess":') = 0;

update import_job set checkpoint = ('{"unreadable_show_fields":[],' || substr(checkpoint::text, 2))::json
where strpos(checkpoint::text, '"unreadable_show_fields":') = 0;

update import_job set checkpoint = ('{"channel_tags":[],' || substr(checkpoint::text, 2))::json
where strpos(checkpoint::text, '"channel_tags":') = 0;
