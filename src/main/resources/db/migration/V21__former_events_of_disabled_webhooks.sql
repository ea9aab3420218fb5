-- The first release did not record the events of a webhook that it disabled. Enabling such a webhook subscribes it to all events.
update webhook
set former_events = '{IMPORT_STARTED,EPISODE_IMPORTED,EPISODE_UPDATED,EPISODE_WITHDRAWN,IMPORT_COMPLETED,SYNC_STARTED,SYNC_COMPLETED,MEDIA_COMPLETED}'
where events = '{}' and former_events is null;
