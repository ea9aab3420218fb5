package io.castlift.imports;

import io.castlift.catalog.EpisodeView;
import java.util.List;

/**
 * The Spring events that add-ons receive with {@code @EventListener}.
 *
 * <p>Each is published after its transaction has committed, on the import's thread, so a slow listener slows the
 * import. A listener's exception is logged and has no other effect. Delivery is at least once: after a crash, the
 * events of the last chunk of records can be redelivered.
 */
public sealed interface ImportEvent {

    /** Published before an import's first fetch. */
    record ImportStarted(Progress progress) implements ImportEvent {}

    /**
     * Published for each new draft of an import or a sync. The show notes of {@code episode} are unsanitized, and
     * unsafe to embed in HTML.
     */
    record EpisodeImported(String jobId, EpisodeView episode) implements ImportEvent {}

    /**
     * Published for each episode updated from the feed.
     *
     * @param changed the API keys of the changed fields, and {@code withdrawn} if the episode reappeared in the feed
     */
    record EpisodeUpdated(String jobId, EpisodeView episode, List<String> changed) implements ImportEvent {}

    /** Published for each episode that a sync detected as removed from the old host. */
    record EpisodeWithdrawn(String jobId, EpisodeView episode) implements ImportEvent {}

    /** Published when an import ends: complete, failed or cancelled. */
    record ImportCompleted(Progress progress) implements ImportEvent {}

    record SyncStarted(Progress progress) implements ImportEvent {}

    /** Published when a sync ends, with any status. */
    record SyncCompleted(Progress progress) implements ImportEvent {}
}
