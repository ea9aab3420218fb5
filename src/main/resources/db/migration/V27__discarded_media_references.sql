-- Set until the episode is indexed again: its values were not public or have been undone, so the file is no previous file.
alter table media_ref add column discarded boolean not null default false;
