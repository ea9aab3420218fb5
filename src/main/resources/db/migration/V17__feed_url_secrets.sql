-- Every feed URL that a show has had, with credentials. Its secrets stay in the show's content after source_feed_url changes.
create table show_feed_url (
    id       bigint generated always as identity primary key,
    show_id  bigint  not null references show on delete cascade,
    url      text    not null,
    job      bigint,           -- the first job that imported it; null for a redirect target or a former source_feed_url
    imported boolean not null, -- that job has not been undone
    blocked  boolean not null  -- itunes:block was Yes at its last read
);
create unique index show_feed_url_once on show_feed_url (show_id, md5(url));

-- The checkpoint is matched as text, because Postgres's JSON operators reject a document that has an escaped NUL.
insert into show_feed_url (show_id, url, job, imported, blocked)
select show_id, url, coalesce(min(number) filter (where undone_at is null), min(number)), bool_or(undone_at is null),
       coalesce(bool_or(checkpoint::text ~* '"name": ?"itunes:block"[^}]*\}, ?"text": ?"\s*yes\s*"'), false)
from import_job where url is not null and (status = 'COMPLETE' or total > 0) group by show_id, url;
insert into show_feed_url (show_id, url, imported, blocked)
select show_id, address, false, false from show_address where address like 'http%' on conflict do nothing;

create function keep_former_feed_url() returns trigger language plpgsql as $$
begin
    insert into show_feed_url (show_id, url, imported, blocked) values (old.id, old.source_feed_url, false, false) on conflict do nothing;
    return null;
end $$;
create trigger keep_former_feed_url after update of source_feed_url on show for each row
    when (old.source_feed_url is not null and old.source_feed_url is distinct from new.source_feed_url)
    execute function keep_former_feed_url();

-- The previous release stored *** in place of query values. The next sync must read each feed to repair them.
update followed_feed set in_step_job = null;
