-- Orders the episodes of one instant, highest first, as their source listed them. Without it, the id does.
alter table episode add source_order bigint;
drop index episode_newest;
create index episode_newest on episode (show_id, coalesce(published_at, '-infinity'), coalesce(source_order, id));
