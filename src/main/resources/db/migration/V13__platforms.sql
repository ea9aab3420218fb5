alter table show
    add external_id     text unique,
    add had_token       boolean not null default false,
    -- The limits of the token that last worked on the show. They hold for the work that follows in the background too.
    add max_episodes    integer,
    add max_media_bytes bigint;

create table show_token (
    id              bigint generated always as identity primary key,
    show_id         bigint not null references show on delete cascade,
    token_hash      text not null unique,
    link_hash       text not null unique, -- of the code in its wizard_url
    expires_at      timestamptz not null,
    return_url      text,
    max_episodes    integer,
    max_media_bytes bigint
);
create index show_token_of_show on show_token (show_id);

alter table batch_feed add warned boolean not null default false; -- the feed may lack episodes
