package io.castlift.cutover.rules;

import com.fasterxml.jackson.annotation.JsonProperty;
import io.castlift.media.reference.MediaKind;
import java.util.Optional;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * An episode as last observed at the old host. Snapshots store it as JSON, so its keys must not change.
 *
 * @param occurrenceCount the number of occurrences in the old feed
 * @param files the URLs of the episode's own files
 * @param localState the local state, or null if the episode was never imported
 */
public record OldEpisode(
        FeedItemSummary listing,
        @JsonProperty("presence") ListingStatus status,
        @JsonProperty("times") int occurrenceCount,
        Set<String> files,
        @JsonProperty("here") @Nullable LocalState localState) {
    public enum ListingStatus {
        /** Present in the last read of the old feed. */
        LISTED,
        /** Present in an earlier read only. It has exceeded the feed's item limit, or it was in another feed. */
        ONCE_LISTED,
        /** Present only in an export or a CSV file. */
        NEVER_LISTED,
        @JsonProperty("TAKEN_DOWN")
        WITHDRAWN
    }

    /**
     * The state of the episode in the catalog.
     *
     * @param id null if the episode was deleted
     * @param editedTitle its catalog title, if that differs from the old feed's
     * @param audio its stored enclosure
     * @param storedKinds the kinds of its stored files
     * @param generatedGuid the GUID that was exported when it had none
     * @param importJob the number of the job that imported it, if known
     */
    public record LocalState(
            @Nullable Long id,
            @Nullable String editedTitle,
            @Nullable Audio audio,
            @JsonProperty("copied_kinds") Set<MediaKind> storedKinds,
            @Nullable String generatedGuid,
            @Nullable Long importJob) {
        public static final LocalState DELETED = new LocalState(null, null, null, Set.of(), null, null);
    }

    /** @param hasRecordedRedirects whether the download recorded the redirect chain of the old URL */
    public record Audio(
            long size,
            String sha256,
            @JsonProperty("route_known") boolean hasRecordedRedirects) {}

    /** Whether the new feed must contain this episode. */
    boolean isExpectedInNewFeed() {
        return status != ListingStatus.WITHDRAWN && !isDeleted();
    }

    boolean isDeleted() {
        return LocalState.DELETED.equals(localState);
    }

    FindingCollector.Subject toSubject() {
        return FindingCollector.Subject.of(listing, localState == null ? null : localState.id());
    }

    @Nullable
    String getGeneratedGuid() {
        return localState == null ? null : localState.generatedGuid();
    }

    @Nullable
    Long getImportJob() {
        return localState == null ? null : localState.importJob();
    }

    @Nullable
    Audio findStoredAudio() {
        return localState == null ? null : localState.audio();
    }

    /** Returns the size of the stored enclosure, or else the length declared in the old feed. */
    @Nullable
    Long resolveEnclosureSize() {
        Audio storedAudio = findStoredAudio();
        return storedAudio != null ? (Long) storedAudio.size() : listing.length();
    }

    /** Returns the enclosure URL if its redirect chain has not been recorded. */
    public Optional<String> findUnresolvedEnclosureUrl() {
        Audio storedAudio = findStoredAudio();
        return Optional.ofNullable(listing.enclosureUrl())
                .filter(url -> storedAudio == null || !storedAudio.hasRecordedRedirects());
    }

    OldEpisode withoutLocalState() {
        return new OldEpisode(listing, status, occurrenceCount, files, null);
    }

    OldEpisode withListingStatus(ListingStatus listingStatus) {
        return new OldEpisode(listing, listingStatus, occurrenceCount, files, localState);
    }
}
