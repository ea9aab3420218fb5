-- A show has the limits of its newest token. A show whose tokens have all been deleted keeps its stored limits.
update show
set max_episodes = newest.max_episodes, max_media_bytes = newest.max_media_bytes
from (select distinct on (show_id) show_id, max_episodes, max_media_bytes from show_token order by show_id, id desc) newest
where show.id = newest.show_id;

alter table show_token drop max_episodes, drop max_media_bytes;

-- Lets a sync find the trailers without a scan of the show notes.
create index episode_details_trailers on episode_details (id) where episode_type = 'TRAILER';
