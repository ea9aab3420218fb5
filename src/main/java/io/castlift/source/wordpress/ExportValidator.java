package io.castlift.source.wordpress;

import io.castlift.source.ErrorCode;
import io.castlift.source.ImportException;
import io.castlift.source.RecordSink;
import io.castlift.source.WarningCode;
import java.util.HashMap;
import java.util.HashSet;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * Detects a WordPress export that lacks required podcast data, because of the site's plugin or because the export was
 * split.
 */
final class ExportValidator {
    private final Set<String> attachmentIds = new HashSet<>();
    private final Map<String, Integer> imageUsageCounts = new HashMap<>();
    private int episodeCount;
    private int otherPostCount;
    private boolean hasPodloveMeta;

    void recordAttachment(String attachmentId) {
        attachmentIds.add(attachmentId);
    }

    /** @param imageId the id of the attachment that is the episode's only artwork, or null */
    void recordEpisode(@Nullable String imageId) {
        episodeCount++;
        if (imageId != null) {
            imageUsageCounts.merge(imageId, 1, Integer::sum);
        }
    }

    void recordOtherPost(PostMeta meta) {
        otherPostCount++;
        hasPodloveMeta |= meta.getKeys().stream().anyMatch(key -> key.startsWith("_podlove"));
    }

    void reportTo(RecordSink sink) {
        if (episodeCount == 0) {
            throw createNoEpisodesException();
        }
        imageUsageCounts.keySet().removeAll(attachmentIds);
        if (!imageUsageCounts.isEmpty()) {
            int affectedCount = imageUsageCounts.values().stream().reduce(0, Integer::sum);
            sink.warn(WarningCode.MISSING_ARTWORK, Integer.toString(affectedCount));
        }
    }

    private ImportException createNoEpisodesException() {
        if (hasPodloveMeta) {
            return ErrorCode.UNREADABLE_SOURCE.toException("source.podlove_export");
        }
        return otherPostCount == 0 && !attachmentIds.isEmpty()
                ? ErrorCode.UNREADABLE_SOURCE.toException("source.only_attachments")
                : ErrorCode.UNREADABLE_SOURCE.toException("source.no_audio_posts");
    }
}
