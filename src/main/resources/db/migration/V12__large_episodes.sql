-- Work on a show reserves heap for its largest episode.
create index episode_large on episode (show_id, size) where size > 262144;
