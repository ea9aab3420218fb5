package io.castlift.catalog;

import static java.util.Objects.requireNonNullElse;

import io.castlift.catalog.merge.Conflict;
import io.castlift.catalog.merge.MergeBase;
import io.castlift.catalog.merge.PreviousValue;
import io.castlift.catalog.merge.ShowUndoRecord;
import io.castlift.catalog.merge.ThreeWayMerger;
import io.castlift.error.ProblemCode;
import io.castlift.http.url.FeedUrlValidator;
import io.castlift.http.url.HttpUrl;
import io.castlift.source.ShowFields;
import io.castlift.source.Tag;
import io.castlift.text.SlugGenerator;
import io.castlift.text.TextNormalizer;
import jakarta.persistence.Column;
import jakarta.persistence.Embedded;
import jakarta.persistence.Entity;
import jakarta.persistence.EnumType;
import jakarta.persistence.Enumerated;
import jakarta.persistence.GeneratedValue;
import jakarta.persistence.GenerationType;
import jakarta.persistence.Id;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.function.Consumer;
import org.hibernate.annotations.DynamicUpdate;
import org.jspecify.annotations.Nullable;
import tools.jackson.databind.JsonNode;

@Entity
@DynamicUpdate
class Show {
    @Id
    @GeneratedValue(strategy = GenerationType.IDENTITY)
    private long id;

    @Embedded
    private ShowFields fields = ShowFields.EMPTY;

    private @Nullable String slug;

    private @Nullable String externalId;

    /** Includes credentials. */
    private @Nullable String sourceFeedUrl;

    @Enumerated(EnumType.STRING)
    private SyncMode syncMode = SyncMode.MANUAL;

    @Column(insertable = false, updatable = false)
    private int episodeCount;

    @Enumerated(EnumType.STRING)
    private MergeBase.State sourceState = MergeBase.State.UNHEARD;

    private @Nullable String sourceEntries;
    private @Nullable Instant updatedAt;

    /** See {@link Shows#getRevision}. */
    @SuppressWarnings("UnusedVariable")
    private long revision;

    /** @param submittedKeys the keys that the client sent */
    void applyEdit(ShowEdit edit, Set<String> submittedKeys, Instant now) {

        if (updatedAt == null || !edit.equals(toEdit())) {
            updatedAt = now;
        }
        ThreeWayMerger<ShowFields> merger = createMerger();
        merger.applyEdit(edit.fields(), submittedKeys);
        applyMerge(merger, now);
        slug = TextNormalizer.toStorable(
                SlugGenerator.createSlug(edit.slug(), SlugGenerator.createSlug(fields.title(), "")));
        externalId = edit.externalId();
        setSourceFeed(
                TextNormalizer.trimToNull(edit.sourceFeedUrl()), requireNonNullElse(edit.syncMode(), SyncMode.MANUAL));
    }

    /**
     * An empty show may have a scheduled {@code mode} with a null {@code url}, because its first import sets the URL.
     */
    private void setSourceFeed(@Nullable String url, SyncMode mode) {
        if (url == null && mode != SyncMode.MANUAL && mode != syncMode && episodeCount > 0) {
            throw ProblemCode.NO_SOURCE_FEED.toException("catalog.sync_without_feed_url", mode.code());
        }
        syncMode = url == null && sourceFeedUrl != null ? SyncMode.MANUAL : mode;
        if (!Objects.equals(url, HttpUrl.redactUrl(sourceFeedUrl))) {
            sourceFeedUrl = url == null
                    ? null
                    : FeedUrlValidator.parse(url, HttpUrl.parse(sourceFeedUrl)).toUnredactedString();
            revision++;
        }
    }

    ShowUndoRecord fillEmptyFields(
            ShowFields sourceFields,
            boolean fromFeed,
            @Nullable HttpUrl feedUrl,
            Instant now,
            Consumer<List<PreviousValue>> undoLog) {
        boolean initializedMergeBase = fromFeed && sourceState == MergeBase.State.UNHEARD;
        boolean hadSlug = slug != null;
        String adoptedFeedUrl = sourceFeedUrl == null && feedUrl != null ? feedUrl.toUnredactedString() : null;
        ThreeWayMerger<ShowFields> merger = createMerger();
        if (fromFeed) {
            merger.initializeMergeBase(sourceFields);
        }
        Map<String, JsonNode> filledValues = merger.fillEmptyFields(sourceFields);
        undoLog.accept(merger.listPreviousValues(PreviousValue.toObjectId(id), applyMerge(merger, now)));
        sourceFeedUrl = adoptedFeedUrl != null ? adoptedFeedUrl : sourceFeedUrl;
        return new ShowUndoRecord(filledValues, initializedMergeBase, hadSlug ? null : slug, adoptedFeedUrl);
    }

    List<String> mergeFeedFields(
            ShowFields feedFields, Set<String> unparsableKeys, Instant now, Consumer<List<PreviousValue>> undoLog) {
        ThreeWayMerger<ShowFields> merger = createMerger();
        merger.mergeFeedFields(feedFields, unparsableKeys);
        List<String> changedKeys = applyMerge(merger, now);
        undoLog.accept(merger.listPreviousValues(PreviousValue.toObjectId(id), changedKeys));
        return changedKeys;
    }

    /** Returns the keys of the changed fields. */
    List<String> restoreValues(List<PreviousValue> previous, Instant now) {
        ThreeWayMerger<ShowFields> merger = createMerger();
        merger.restoreValues(previous);
        return applyMerge(merger, now);
    }

    void revertFill(ShowUndoRecord undoRecord, Instant now) {
        boolean sourceFeedUnchanged =
                undoRecord.feedUrl() != null && undoRecord.feedUrl().equals(sourceFeedUrl);
        if (sourceFeedUnchanged) {
            setSourceFeed(null, SyncMode.MANUAL);
        }
        slug = Objects.equals(slug, undoRecord.slug()) ? null : slug;
        ThreeWayMerger<ShowFields> merger = createMerger();
        merger.revertFill(undoRecord, sourceFeedUnchanged);
        applyMerge(merger, now);
    }

    void incrementRevision() {
        revision++;
    }

    /** Returns whether the show has no source feed and no field value. */
    boolean hasNoValues() {
        return sourceFeedUrl == null && fields.equals(ShowFields.EMPTY);
    }

    ShowEdit toEdit() {
        return new ShowEdit(fields, slug, HttpUrl.redactUrl(sourceFeedUrl), syncMode, externalId);
    }

    ShowView toView(Html html) {
        return new ShowView(
                id,
                externalId,
                html.applyTo(fields),
                slug,
                HttpUrl.redactUrl(sourceFeedUrl),
                syncMode,
                episodeCount,
                findConflicts(html),
                updatedAt);
    }

    List<Conflict> findConflicts(Html html) {
        return readMergeBase().findConflicts(fields, html::applyTo);
    }

    /**
     * Many hosts regenerate the build time on each request, which must not count as a change or make a verdict stale.
     */
    private List<Tag> filterOutBuildTimeTags() {
        return fields.tags().stream()
                .filter(tag -> !Tag.BUILD_TIME_KEYS.contains(tag.computeKey()))
                .toList();
    }

    private MergeBase readMergeBase() {
        return MergeBase.deserialize(sourceState, sourceEntries);
    }

    private ThreeWayMerger<ShowFields> createMerger() {
        return new ThreeWayMerger<>(fields, readMergeBase());
    }

    /** Stores the result of {@code merger}, and returns the keys of the changed fields. */
    private List<String> applyMerge(ThreeWayMerger<ShowFields> merger, Instant now) {
        List<Tag> tagsBefore = filterOutBuildTimeTags();
        fields = merger.getMergedFields();
        sourceState = merger.getMergeBase().state();
        sourceEntries = merger.getMergeBase().serializeEntries();
        List<String> changedKeys = merger.getChangedKeys().stream()
                .filter(key -> !key.equals("tags") || !tagsBefore.equals(filterOutBuildTimeTags()))
                .toList();
        if (!merger.getChangedKeys().isEmpty()) {
            revision += changedKeys.isEmpty() ? 0 : 1;
            updatedAt = now;
        }
        if (slug == null) {
            slug = TextNormalizer.toStorable(SlugGenerator.createSlug(fields.title(), ""));
        }
        return changedKeys;
    }
}
