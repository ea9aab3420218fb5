package io.castlift.cutover.rules;

import static java.util.Objects.requireNonNullElse;

import io.castlift.cutover.rules.Finding.Code;
import io.castlift.cutover.rules.FindingCollector.Subject;
import io.castlift.http.FetchResponse;
import io.castlift.podcastspec.RequiredTag;
import java.util.List;

/** Validates the feed-level properties of the old and the new feed. */
record FeedRules(FindingCollector findings, OldFeed oldFeed, NewFeed newFeed) {
    void checkFeeds() {
        checkPodcastGuid();
        checkDirectoryRules();
        checkRedirect();
        if (oldFeed.maybeCapped()) {
            addFinding(Code.MAYBE_CAPPED, "cutover.maybe_capped");
        }
    }

    private void checkPodcastGuid() {
        String oldGuid = oldFeed.channel().fields().podcastGuid();
        String newGuid = newFeed.channel().fields().podcastGuid();
        if (oldGuid != null && !oldGuid.equalsIgnoreCase(newGuid)) {
            addFinding(
                    Code.PODCAST_GUID_CHANGED,
                    "cutover.podcast_guid_changed",
                    oldGuid,
                    requireNonNullElse(newGuid, "none"));
        }
    }

    private void checkDirectoryRules() {
        if (newFeed.xmlError() != null) {
            addFinding(Code.DIRECTORY_RULE, "cutover.malformed_xml", newFeed.xmlError());
        }
        for (RequiredTag requiredTag : RequiredTag.values()) {
            // The first release did not record the channel's tags, so for its reads only the field values are checked.
            boolean presentInOldFeed = oldFeed.channel().fields().hasValue(requiredTag)
                    && (oldFeed.channel().tags().isEmpty()
                            || oldFeed.channel().tags().contains(requiredTag.getTagName()));
            if (presentInOldFeed
                    && !(newFeed.channel().fields().hasValue(requiredTag)
                            && newFeed.channel().tags().contains(requiredTag.getTagName()))) {
                addFinding(
                        Code.DIRECTORY_RULE,
                        "cutover.required_tag_missing",
                        requiredTag.getTagName(),
                        requiredTag.getDirectoryName(),
                        requiredTag.getDisplayName());
            }
        }
        checkFlagNotEnabled("block", "cutover.show_blocked");
        checkFlagNotEnabled("complete", "cutover.show_complete");
        if (newFeed.forwardingUrl() != null) {
            addFinding(Code.FEED_POINTS_ELSEWHERE, "cutover.feed_points_elsewhere", newFeed.forwardingUrl());
        }
    }

    private void checkFlagNotEnabled(String tagName, String key) {
        if (FeedItemSummary.hasEnabledFlag(newFeed.channel().fields().tags(), tagName)
                && !FeedItemSummary.hasEnabledFlag(oldFeed.channel().fields().tags(), tagName)) {
            addFinding(Code.FEED_BLOCKED, key);
        }
    }

    private void checkRedirect() {
        Redirect redirect = oldFeed.redirect();
        List<FetchResponse.Hop> hops = redirect.hops();
        if (oldFeed.readError() != null) {
            addFinding(Code.OLD_FEED_UNREADABLE, "cutover.old_feed_unreadable", oldFeed.readError());
        }
        switch (redirect.state()) {
            case SAME_FEED -> addFinding(Code.SAME_FEED, "cutover.same_feed");
            case TO_NEW_FEED ->
                hops.stream()
                        .filter(hop -> !hop.isPermanent())
                        .findFirst()
                        .ifPresent(
                                hop -> addFinding(Code.TEMPORARY_REDIRECT, "cutover.temporary_redirect", hop.status()));
            case NOT_TO_NEW_FEED -> {
                if (redirect.oldFeedUrl() == null) {
                    addFinding(Code.NO_REDIRECT, "cutover.no_old_feed_url");
                } else if (hops.isEmpty()) {
                    addFinding(Code.NO_REDIRECT, "cutover.no_redirect", redirect.oldFeedUrl());
                } else {
                    addFinding(
                            Code.NO_REDIRECT,
                            "cutover.redirect_elsewhere",
                            hops.getLast().targetUrl());
                }
            }
        }
    }

    private void addFinding(Code code, String key, Object... arguments) {
        findings.add(code, Subject.SHOW, key, arguments);
    }
}
