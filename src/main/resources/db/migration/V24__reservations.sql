-- A running command. It renews expires_at until it exits.
create table lease_owner (
    id         uuid primary key,
    expires_at timestamptz not null
);

-- Work that the service leaves to a command: the job, the show's downloads or the check with the id work_id.
create table reservation (
    kind    text not null,
    work_id text not null,
    owner   uuid not null references lease_owner on delete cascade,
    primary key (kind, work_id, owner)
);

create view active_reservation as
    select kind, work_id from reservation join lease_owner on id = owner where expires_at > clock_timestamp();

-- The fencing token of the attempt whose lease ends at next_attempt_at.
alter table webhook_delivery add column claim uuid;

alter table media_copy drop column reserved_until;
