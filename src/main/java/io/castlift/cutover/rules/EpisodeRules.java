package io.castlift.cutover.rules;

import io.castlift.cutover.rules.Finding.Code;
import io.castlift.cutover.rules.FindingCollector.Subject;
import io.castlift.text.TextNormalizer;
import java.time.Instant;
import java.util.Objects;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Validates an episode's item in the new feed. */
record EpisodeRules(FindingCollector findings, boolean beforeRedirect) {
    void checkUnlistedEpisode(OldEpisode oldEpisode) {
        if (oldEpisode.isExpectedInNewFeed()) {
            String notImportedKey =
                    beforeRedirect ? "cutover.episode_not_imported" : "cutover.episode_not_imported_after_redirect";
            findings.add(
                    Code.EPISODE_MISSING,
                    oldEpisode.toSubject(),
                    oldEpisode.localState() == null ? notImportedKey : "cutover.episode_missing");
        }
    }

    void checkListedEpisode(OldEpisode oldEpisode, FeedItemSummary newItem) {
        Subject subject = oldEpisode.toSubject();
        if (oldEpisode.status() == OldEpisode.ListingStatus.WITHDRAWN) {
            findings.add(Code.EPISODE_WITHDRAWN, subject, "cutover.episode_withdrawn");
        } else if (oldEpisode.isExpectedInNewFeed()) {
            compareItems(oldEpisode, oldEpisode.listing(), newItem, subject);
        }
    }

    void checkOccurrenceCount(Subject subject, int oldCount, int newCount) {
        if (newCount > oldCount) {
            findings.add(Code.EPISODE_DOUBLED, subject, "cutover.episode_doubled", newCount);
        }
    }

    private void compareItems(
            OldEpisode oldEpisode, FeedItemSummary oldItem, FeedItemSummary newItem, Subject subject) {
        boolean wasListed = oldEpisode.status() != OldEpisode.ListingStatus.NEVER_LISTED;
        if (oldItem.enclosureUrl() != null && newItem.enclosureUrl() == null) {
            findings.add(Code.EPISODE_MISSING, subject, "cutover.enclosure_missing");
        }
        String identity = wasListed ? oldItem.resolveIdentity() : oldItem.guid();
        if (identity != null
                && !identity.equals(newItem.resolveIdentity())
                && !isEarlierSignature(oldEpisode, newItem.resolveIdentity())) {
            findings.add(
                    Code.GUID_CHANGED,
                    subject,
                    newItem.guid() == null ? "cutover.guid_missing" : "cutover.guid_changed",
                    identity,
                    newItem.guid());
        }
        Instant date = oldItem.publishedAt();
        if (date != null
                && (newItem.publishedAt() == null
                        || date.getEpochSecond() != newItem.publishedAt().getEpochSecond())) {
            findings.add(
                    Code.DATE_CHANGED,
                    subject,
                    "cutover.date_changed",
                    date,
                    Objects.toString(newItem.publishedAt(), "missing"));
        }
        if (beforeRedirect && wasListed && oldItem.title() != null && !isKnownTitle(oldEpisode, newItem.title())) {
            findings.add(
                    Code.EPISODE_OUTDATED,
                    subject,
                    "cutover.title_outdated",
                    FindingCollector.quoteText(newItem.title()));
        }
        if (newItem.blocked() && !oldItem.blocked()) {
            findings.add(Code.FEED_BLOCKED, subject, "cutover.episode_blocked");
        }
    }

    /**
     * If the feed has no GUIDs and the host signs its URLs on each request, URLs that differ only in the signature are
     * equivalent.
     */
    private static boolean isEarlierSignature(OldEpisode oldEpisode, @Nullable String identity) {
        return oldEpisode.listing().guid() == null
                && identity != null
                && (oldEpisode.files().contains(identity) || identity.equals(oldEpisode.getGeneratedGuid()))
                && SourceEpisodeMerger.stripQuery(identity)
                        .equals(SourceEpisodeMerger.stripQuery(
                                String.valueOf(oldEpisode.listing().enclosureUrl())));
    }

    private static boolean isKnownTitle(OldEpisode oldEpisode, @Nullable String title) {
        // A locally edited title is also compared after the normalization that applies to feed titles.
        return title != null
                && (title.equals(oldEpisode.listing().title())
                        || (oldEpisode.localState() != null
                                && Stream.of(
                                                oldEpisode.localState().editedTitle(),
                                                TextNormalizer.toPlainText(
                                                        oldEpisode.localState().editedTitle()))
                                        .anyMatch(title::equals)));
    }
}
