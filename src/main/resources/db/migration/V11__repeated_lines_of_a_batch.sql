alter table batch add repeated integer not null default 0; -- the lines that named a feed again
