package io.castlift.webhook;

import io.castlift.imports.ImportHook;
import io.castlift.imports.Progress;
import io.castlift.imports.job.JobKind;
import io.castlift.media.MediaCompletedEvent;
import io.castlift.source.ImportOptions;
import java.util.List;
import java.util.Map;
import org.springframework.context.event.EventListener;
import org.springframework.stereotype.Component;
import tools.jackson.databind.json.JsonMapper;

/**
 * Records each event in the transaction that caused it, with one row per subscriber. Without subscribers, no row is
 * written.
 */
@Component
class OutboxWriter implements ImportHook {

    private final DeliveryRepository deliveries;
    private final JsonMapper jsonMapper;

    OutboxWriter(DeliveryRepository deliveries, JsonMapper jsonMapper) {
        this.deliveries = deliveries;
        this.jsonMapper = jsonMapper;
    }

    @Override
    public void started(Progress progress) {
        recordEvent(progress.kind() == JobKind.SYNC ? EventType.SYNC_STARTED : EventType.IMPORT_STARTED, progress);
    }

    @Override
    public void imported(String jobId, List<Long> episodeIds) {
        deliveries.insertEpisodeEvents(EventType.EPISODE_IMPORTED, jobId, episodeIds, List.of());
    }

    @Override
    public void updated(String jobId, Map<Long, List<String>> changedKeysByEpisodeId) {
        deliveries.insertEpisodeEvents(
                EventType.EPISODE_UPDATED,
                jobId,
                changedKeysByEpisodeId.keySet(),
                changedKeysByEpisodeId.values().stream()
                        .map(keys -> String.join(",", keys))
                        .toList());
    }

    @Override
    public void withdrawn(String jobId, List<Long> episodeIds) {
        deliveries.insertEpisodeEvents(EventType.EPISODE_WITHDRAWN, jobId, episodeIds, List.of());
    }

    @Override
    public void ended(Progress progress, ImportOptions options) {
        recordEvent(progress.kind() == JobKind.SYNC ? EventType.SYNC_COMPLETED : EventType.IMPORT_COMPLETED, progress);
    }

    @EventListener
    void onMediaCompleted(MediaCompletedEvent event) {
        recordEvent(EventType.MEDIA_COMPLETED, event.status());
    }

    private void recordEvent(EventType type, Object data) {
        deliveries.insertEvent(type, jsonMapper.writeValueAsString(data));
    }
}
